/* An entry may be large, so what is sorted is keys: copies of the entries' heads, with each entry's
 * place where its count of rows would be. The sort is by radix, on the highest bits in which keys
 * differ, and takes enough bits that most buckets get one key. Insertion then finishes the work. */
#include "query/tally/partition.h"

#include "text/memory.h"

#include <stdlib.h>

enum { SMALL_SORT = 24, MOST_RADIX_BITS = 16 };

static void insertion_sort(tally_entry *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const tally_entry moving = keys[i];
        size_t place = i;
        for (; place > 0 && entry_comes_before(&moving, &keys[place - 1]); place--)
            keys[place] = keys[place - 1];
        keys[place] = moving;
    }
}

/* Some bits of one of a key's three words. */
typedef struct {
    size_t offset;
    unsigned shift;
    uint64_t mask; /* 0 if the keys are all alike */
} radix;

static size_t bucket_of(const tally_entry *key, radix digit)
{
    uint64_t word;
    memcpy(&word, (const char *)key + digit.offset, sizeof word);
    return word >> digit.shift & digit.mask;
}

static radix choose_radix(const tally_entry *keys, size_t count)
{
    uint64_t high = 0, low = 0, tail = 0;
    for (size_t i = 1; i < count; i++) {
        high |= keys[i].high ^ keys[0].high;
        low |= keys[i].low ^ keys[0].low;
        tail |= keys[i].tail ^ keys[0].tail;
    }
    const unsigned differing = bit_length(high ? high : low ? low : tail % ONE_ROW);
    const unsigned bits =
        (unsigned)smaller(differing, smaller(bit_length(count) + 1, MOST_RADIX_BITS));
    return (radix){high  ? offsetof(tally_entry, high)
                   : low ? offsetof(tally_entry, low)
                         : offsetof(tally_entry, tail),
                   differing - bits, last_index(bits)};
}

/* Writes the keys to `out` so that none is more than SMALL_SORT from its place, and spoils `keys`.
 * Each call uses up at least six bits or the rest of a word, which bounds the recursion. */
static void sort_roughly(tally_entry *keys, tally_entry *out, size_t count)
{
    const radix digit = choose_radix(keys, count);
    uint32_t *next = allocate(digit.mask + 1, sizeof *next), largest = 0;
    for (size_t i = 0; i < count; i++)
        next[bucket_of(&keys[i], digit)]++;
    for (uint32_t bucket = 0, start = 0; bucket <= digit.mask; bucket++) {
        const uint32_t size = next[bucket];
        largest = size > largest ? size : largest;
        next[bucket] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++)
        out[next[bucket_of(&keys[i], digit)]++] = keys[i];
    const bool has_large = largest > SMALL_SORT && digit.mask > 0;
    for (size_t bucket = 0, start = 0; has_large && bucket <= digit.mask; start = next[bucket++]) {
        const size_t size = next[bucket] - start;
        if (size > SMALL_SORT) {
            sort_roughly(out + start, keys + start, size);
            memcpy(out + start, keys + start, size * sizeof *keys);
        }
    }
    free(next);
}

/* The caller frees them. */
static tally_entry *sorted_keys(const void *entries, size_t count, size_t size)
{
    tally_entry *keys = reallocate(NULL, 2 * count, sizeof *keys), *unsorted = keys + count;
    for (size_t i = 0; i < count; i++) {
        const tally_entry *entry = entry_at(entries, i, size);
        unsorted[i] = (tally_entry){entry->high, entry->low, i * ONE_ROW + entry_depth(entry)};
    }
    sort_roughly(unsorted, keys, count);
    insertion_sort(keys, count);
    return keys;
}

/* From the back, so that nothing is overwritten before it is read. Returns where the result starts,
 * which is as far in as there were repeats. */
static inline size_t merge_in(partition *self, const tally_entry *keys, size_t added, size_t size,
                              const aggregate_set *aggregates)
{
    char *const sides[] = {self->sorted, self->waiting.data};
    tally_entry *const end = entry_at(sides[0], self->count + added, size), *last = end;
    for (size_t old = self->count, new = added; old + new > 0;) {
        const bool is_new =
            old == 0 ||
            (new > 0 && entry_comes_before(entry_at(sides[0], old - 1, size), &keys[new - 1]));
        new -= is_new;
        old -= !is_new;
        /* Which side is next cannot be predicted, so it is picked without a branch. */
        const size_t places[] = {old, entry_rows(&keys[new])};
        const tally_entry *next = entry_at(sides[is_new], places[is_new], size);
        if (last != end && entry_is_same_cell(last, next)) {
            entry_merge(last, next, aggregates);
            aggregates_end(aggregates, entry_states(next));
        } else {
            last = (void *)((char *)last - size);
            entry_copy(last, next, size);
        }
    }
    return (size_t)((char *)last - sides[0]);
}

/* Its blocks are resized and never replaced, which keeps each in one thread's heap. Otherwise every
 * heap would in time have held, and kept room for, every partition. */
void partition_settle(partition *self, const aggregate_set *aggregates)
{
    const size_t size = entry_size(aggregates), added = self->waiting.size / size;
    if (added == 0)
        return;
    self->sorted = reallocate(self->sorted, self->count + added, size);
    tally_entry *keys = sorted_keys(self->waiting.data, added, size);
    const size_t gap = size == sizeof(tally_entry)
                           ? merge_in(self, keys, added, sizeof(tally_entry), aggregates)
                           : merge_in(self, keys, added, size, aggregates);
    free(keys);
    self->count += added - gap / size;
    self->waiting.size = 0;
    self->had_repeats = gap / size > added / 8;
    if (gap > 0) {
        memmove(self->sorted, (char *)self->sorted + gap, self->count * size);
        self->sorted = reallocate(self->sorted, self->count, size);
    }
}

void partition_free(partition *self, const aggregate_set *aggregates)
{
    const size_t size = entry_size(aggregates);
    for (size_t i = 0; aggregates->use_count > 0 && i < self->count; i++)
        aggregates_end(aggregates, entry_states(entry_at(self->sorted, i, size)));
    for (size_t i = 0; i < self->waiting.size / size; i++)
        aggregates_end(aggregates, entry_states(entry_at(self->waiting.data, i, size)));
    free(self->sorted);
    buffer_free(&self->waiting);
    *self = (partition){0};
}
