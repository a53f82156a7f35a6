/* An entry may be large, so only its head is sorted: a copy without the states, in which the count
 * of rows is replaced by the entry's place. The sort is by radix, with enough buckets between the
 * least head and the greatest that most get one head. Insertion then finishes the work. */
#include "tally/partition.h"

#include "text/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SMALL_SORT = 24, MOST_RADIX_BITS = 16 };

static void insertion_sort(tally_entry *heads, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const tally_entry moving = heads[i];
        size_t place = i;
        for (; place > 0 && entry_comes_before(&moving, &heads[place - 1]); place--)
            heads[place] = heads[place - 1];
        heads[place] = moving;
    }
}

/* Where one of a head's three words lies between the least and the greatest of them. */
typedef struct {
    size_t offset;
    uint64_t mask, least;
    unsigned shift;
    size_t last_bucket; /* 0 if the heads are all alike */
} radix;

static uint64_t word_of(const tally_entry *head, radix digit)
{
    uint64_t word;
    memcpy(&word, (const char *)head + digit.offset, sizeof word);
    return word & digit.mask;
}

static size_t bucket_of(const tally_entry *head, radix digit)
{
    return (word_of(head, digit) - digit.least) >> digit.shift;
}

static radix choose_radix(const tally_entry *heads, size_t count)
{
    static const radix words[] = {{.offset = offsetof(tally_entry, high), .mask = UINT64_MAX},
                                  {.offset = offsetof(tally_entry, low), .mask = UINT64_MAX},
                                  {.offset = offsetof(tally_entry, tail), .mask = ONE_ROW - 1}};
    radix digit;
    uint64_t width = 0;
    for (size_t word = 0; word < COUNT_OF(words) && width == 0; word++) {
        digit = words[word];
        uint64_t least = UINT64_MAX, greatest = 0;
        for (size_t i = 0; i < count; i++) {
            least = smaller(least, word_of(&heads[i], digit));
            greatest = larger(greatest, word_of(&heads[i], digit));
        }
        digit.least = least;
        width = greatest - least;
    }
    const size_t bits = smaller(bit_length(count) + 1, MOST_RADIX_BITS);
    digit.shift = (unsigned)(bit_length(width) - smaller(bit_length(width), bits));
    digit.last_bucket = width >> digit.shift;
    return digit;
}

/* Writes the heads to `out` so that none is more than SMALL_SORT from its place, and spoils
 * `heads`. Each call uses up at least five bits or the rest of a word, which bounds the recursion.
 */
static void sort_roughly(tally_entry *heads, tally_entry *out, size_t count)
{
    const radix digit = choose_radix(heads, count);
    uint32_t *next = allocate(digit.last_bucket + 1, sizeof *next), largest = 0;
    for (size_t i = 0; i < count; i++)
        next[bucket_of(&heads[i], digit)]++;
    for (uint32_t bucket = 0, start = 0; bucket <= digit.last_bucket; bucket++) {
        const uint32_t size = next[bucket];
        largest = size > largest ? size : largest;
        next[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        out[next[bucket_of(&heads[i], digit)]++] = heads[i];
    const bool has_large = largest > SMALL_SORT && digit.last_bucket > 0;
    for (size_t bucket = 0, start = 0; has_large && bucket <= digit.last_bucket;
         start = next[bucket++]) {
        const size_t size = next[bucket] - start;
        if (size > SMALL_SORT) {
            sort_roughly(out + start, heads + start, size);
            memcpy(out + start, heads + start, size * sizeof *heads);
        }
    }
    free(next);
}

/* `heads` has room for twice as many. */
static void sort_heads(tally_entry *heads, const void *entries, size_t count, size_t size)
{
    tally_entry *unsorted = heads + count;
    for (size_t i = 0; i < count; i++) {
        const tally_entry *entry = entry_at(entries, i, size);
        unsorted[i] = (tally_entry){entry->high, entry->low, i * ONE_ROW + entry_depth(entry)};
    }
    sort_roughly(unsorted, heads, count);
    insertion_sort(heads, count);
}

struct shared_block {
    void *entries;
    atomic_size_t users; /* which may be on different threads */
};

partition partition_cut(partition *self, size_t first, size_t entry_size)
{
    if (!self->shared) {
        self->shared = allocate(1, sizeof *self->shared);
        *self->shared = (struct shared_block){self->sorted, 1};
    }
    self->shared->users++;
    const partition rest = {.sorted = entry_at(self->sorted, first, entry_size),
                            .count = self->count - first,
                            .shared = self->shared};
    self->count = first;
    return rest;
}

static void release_sorted(partition *self)
{
    if (!self->shared) {
        free(self->sorted);
    } else if (--self->shared->users == 0) {
        free(self->shared->entries);
        free(self->shared);
    }
    self->shared = NULL;
}

/* Entries wait in the block that will hold them once they are sorted. Blocks that grew by steps, or
 * that gave way to larger ones, would leave the heap full of holes. */
void partition_add(partition *self, const void *entries, const uint32_t *chosen, size_t count,
                   const aggregate_set *aggregates, buffer *scratch)
{
    const size_t size = entry_size(aggregates), enough = self->count * (self->had_repeats ? 1 : 3);
    if (self->count + self->waiting_count + count > self->waiting_room) {
        self->waiting_room = self->count + larger(enough, self->waiting_count) + 2 * count;
        self->waiting = reallocate(self->waiting, self->waiting_room, size);
    }
    void *added = entry_at(self->waiting, self->waiting_count, size);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(entry_at(entries, chosen[i], size));
        __builtin_prefetch(entry_at(added, i, size), 1);
    }
    for (size_t i = 0; i < count; i++)
        entry_copy(entry_at(added, i, size), entry_at(entries, chosen[i], size), size);
    self->waiting_count += count;
    if (self->waiting_count >= enough)
        partition_sort(self, aggregates, scratch);
}

/* Writes the entries in their heads' order, each cell once. Returns how many that is. */
static inline size_t gather(void *out, const void *entries, const tally_entry *heads, size_t count,
                            size_t size, const aggregate_set *aggregates)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const tally_entry *next = entry_at(entries, entry_rows(&heads[i]), size);
        if (i > 0 && entry_is_same_cell(&heads[i - 1], &heads[i])) {
            entry_merge(entry_at(out, kept - 1, size), next, aggregates);
            aggregates_end(aggregates, entry_states(next));
        } else {
            entry_copy(entry_at(out, kept++, size), next, size);
        }
    }
    return kept;
}

/* The old entries are few beside the new ones, so sorting them again costs less than a merge. */
void partition_sort(partition *self, const aggregate_set *aggregates, buffer *scratch)
{
    const size_t size = entry_size(aggregates), added = self->waiting_count;
    const size_t total = self->count + added;
    if (added == 0)
        return;
    void *all = buffer_reserve(scratch, total * (size + 2 * sizeof(tally_entry)));
    memcpy(all, self->waiting, added * size);
    if (self->count > 0)
        memcpy(entry_at(all, added, size), self->sorted, self->count * size);
    release_sorted(self);
    tally_entry *heads = entry_at(all, total, size);
    sort_heads(heads, all, total, size);
    const size_t kept = size == sizeof *heads
                            ? gather(self->waiting, all, heads, total, sizeof *heads, aggregates)
                            : gather(self->waiting, all, heads, total, size, aggregates);
    *self = (partition){.sorted = reallocate(self->waiting, kept, size),
                        .count = kept,
                        .had_repeats = total - kept > added / 8};
}

void partition_take_waiting(partition *self, size_t entry_size, buffer *out)
{
    buffer_add(out, (span){self->waiting, self->waiting_count * entry_size});
    free(self->waiting);
    self->waiting = NULL;
    self->waiting_count = self->waiting_room = 0;
}

void partition_free(partition *self, const aggregate_set *aggregates)
{
    const size_t size = entry_size(aggregates);
    for (size_t i = 0; aggregates->use_count > 0 && i < self->count; i++)
        aggregates_end(aggregates, entry_states(entry_at(self->sorted, i, size)));
    for (size_t i = 0; i < self->waiting_count; i++)
        aggregates_end(aggregates, entry_states(entry_at(self->waiting, i, size)));
    release_sorted(self);
    free(self->waiting);
    *self = (partition){0};
}
