/* Each group gets a number when it is first met. The tally holds that number as GROUP_LEVELS more
 * levels above the root, so it knows nothing of text, and a group's cells end up side by side.
 *
 * A cell with no room for those levels gives up its own first ones. They become one more value
 * within its group, and are put back when the tally is finished. */
#include "tally/groups.h"

#include "core/cell.h"
#include "text/memory.h"
#include "text/word.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* It never moves, and only `kinds` changes, so any worker may read it. */
struct group {
    const group *outer; /* NULL in the first column */
    uint32_t number, size, hash;
    _Atomic uint8_t kinds; /* a bit for each field_kind that its value has come as */
    bool is_of_levels;     /* its text is a deep cell's first levels */
    uint64_t words[];      /* the text, and then at least one byte of zeros */
};

/* A hash table that is at most half full. */
typedef struct {
    group **slots;
    size_t count, last_slot;
} group_table;

enum { RECENT_SLOTS = 1 << 14, SHORT_SLOT_BITS = 12, BLOCK_SIZE = 1 << 18 };

/* The groups that one worker has met lately, which spare it the lock. Those of the first column
 * whose text is shorter than a word are also kept by that word, where one comparison finds them. */
typedef struct {
    group_table table;
    struct short_group {
        uint64_t word; /* 0 if the slot is free */
        group *found;
    } short_ones[1 << SHORT_SLOT_BITS];
} recent_groups;

struct group_set {
    size_t column_count;
    unsigned workers;
    recent_groups *recent; /* for each worker */

    pthread_mutex_t lock;
    group_table all;
    buffer numbered; /* of pointers to them all */
    buffer *blocks;  /* that hold them */
    size_t block_count;

    /* Once it is finished */
    const aggregate_set *aggregates;
    group_cells *sorted;
    void *entries;
    size_t entry_count;
};

static group_table table_make(size_t slots)
{
    return (group_table){allocate_scattered(slots, sizeof(group *)), 0, slots - 1};
}

group_set *group_set_new(size_t column_count, unsigned workers)
{
    group_set *self = allocate(1, sizeof *self);
    self->column_count = column_count;
    self->workers = workers;
    self->recent = allocate(workers, sizeof *self->recent);
    self->all = table_make(2);
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

static span text_of(const group *self)
{
    return (span){(const char *)self->words, self->size};
}

/* What is left of padded text after its whole words. */
static inline uint64_t last_word(span text)
{
    return load_word(text.data + text.size / 8 * 8) & ((UINT64_C(1) << text.size % 8 * 8) - 1);
}

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
    const uint128 product = (uint128)(hash ^ word) * 0x9e3779b97f4a7c15;
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static inline uint32_t hash_of(const group *outer, span text)
{
    uint64_t hash = ((uintptr_t)outer + text.size) * 0xc13fa9a902a6328f;
    for (size_t i = 0; i < text.size / 8; i++)
        hash = mix(hash, load_word(text.data + 8 * i));
    return (uint32_t)(mix(hash, last_word(text)) >> 32);
}

static inline bool group_is(const group *self, const group *outer, span text)
{
    if (self->size != text.size || self->outer != outer)
        return false;
    uint64_t differs = load_word(&self->words[text.size / 8]) ^ last_word(text);
    for (size_t i = 0; i < text.size / 8; i++)
        differs |= load_word(&self->words[i]) ^ load_word(text.data + 8 * i);
    return differs == 0;
}

/* The group's slot, or the empty one where it belongs. */
static inline group **find_slot(group_table table, const group *outer, span text, uint32_t hash)
{
    size_t at = hash & table.last_slot;
    while (table.slots[at] && !group_is(table.slots[at], outer, text))
        at = (at + 1) & table.last_slot;
    return &table.slots[at];
}

static group *numbered_group(const group_set *self, size_t number)
{
    return ((group *const *)(void *)self->numbered.data)[number];
}

static void make_room(group_set *self, size_t extra)
{
    group_table *all = &self->all;
    const size_t count = all->count;
    if (2 * (count + extra) <= all->last_slot)
        return;
    if (count + extra > UINT32_MAX)
        memory_exhausted();
    free(all->slots);
    *all = table_make((size_t)2 << bit_length(count + extra));
    for (; all->count < count; all->count++) {
        group *each = numbered_group(self, all->count);
        size_t at = each->hash & all->last_slot;
        while (all->slots[at])
            at = (at + 1) & all->last_slot;
        all->slots[at] = each;
    }
}

static group *add_group(group_set *self, const group *outer, span text, uint32_t hash)
{
    const size_t size = sizeof(group) + text.size / 8 * 8 + 8;
    buffer *block = self->blocks ? &self->blocks[self->block_count - 1] : NULL;
    if (!block || block->capacity - block->size <= size) {
        self->blocks = grow_by_one(self->blocks, self->block_count, sizeof *self->blocks);
        *(block = &self->blocks[self->block_count++]) = (buffer){0};
        buffer_reserve(block, larger(size, BLOCK_SIZE));
    }
    group *added = memset(buffer_push(block, size), 0, size);
    added->outer = outer;
    added->number = (uint32_t)self->all.count++;
    added->size = (uint32_t)text.size;
    added->hash = hash;
    memcpy(added->words, text.data, text.size);
    *(group **)buffer_push(&self->numbered, sizeof(group *)) = added;
    return added;
}

/* The text, with its size and kind in the last byte. */
static inline uint64_t short_word(span text, uint8_t kind)
{
    return last_word(text) | (0x80 | (uint64_t)kind << 3 | text.size) << 56;
}

static inline struct short_group *short_slot(recent_groups *met, uint64_t word)
{
    return &met->short_ones[word * 0x9e3779b97f4a7c15 >> (64 - SHORT_SLOT_BITS)];
}

/* The fast twin of find_groups for the first column, from `row` on. Returns the first row that it
 * does not know. It is not inlined, so that its loop has the registers to itself. */
static __attribute__((noinline)) size_t find_short_groups(recent_groups *met, const span *texts,
                                                          const uint8_t *kinds, size_t row,
                                                          size_t count, group **groups)
{
    for (; row < count && texts[row].size < 8; row++) {
        const uint64_t word = short_word(texts[row], kinds[row]);
        const struct short_group *slot = short_slot(met, word);
        if (slot->word != word)
            break;
        groups[row] = slot->found;
    }
    return row;
}

/* Replaces each row's group with the one for its text within it. With no kinds, the texts are
 * levels of cells. */
static void find_groups(group_set *self, recent_groups *met, const span *texts,
                        const uint8_t *kinds, size_t count, group **groups)
{
    struct {
        uint32_t row, hash;
    } missed[BATCH_ROWS];
    size_t misses = 0;
    group_table *recent = &met->table;
    if (2 * (recent->count + count) > RECENT_SLOTS) {
        memset(recent->slots, 0, RECENT_SLOTS * sizeof(group *));
        recent->count = 0;
    }
    const group_table known = {recent->slots, 0, RECENT_SLOTS - 1};
    for (uint32_t row = 0; row < count; row++) {
        const bool is_short = !groups[row] && kinds && texts[row].size < 8;
        if (is_short) {
            const size_t unknown = find_short_groups(met, texts, kinds, row, count, groups);
            if (unknown > row) {
                row = (uint32_t)unknown - 1;
                continue;
            }
        }
        const uint32_t hash = hash_of(groups[row], texts[row]);
        group *found = *find_slot(known, groups[row], texts[row], hash);
        if (found && (!kinds || found->kinds >> kinds[row] & 1)) {
            groups[row] = found;
            if (is_short) {
                const uint64_t word = short_word(texts[row], kinds[row]);
                *short_slot(met, word) = (struct short_group){word, found};
            }
        } else {
            missed[misses].row = row;
            missed[misses++].hash = hash;
        }
    }
    if (misses == 0)
        return;
    pthread_mutex_lock(&self->lock);
    make_room(self, misses);
    for (size_t i = 0; i < misses; i++)
        __builtin_prefetch(&self->all.slots[missed[i].hash & self->all.last_slot]);
    for (size_t i = 0; i < misses; i++) {
        const uint32_t row = missed[i].row, hash = missed[i].hash;
        group **shared = find_slot(self->all, groups[row], texts[row], hash);
        group **own = find_slot(known, groups[row], texts[row], hash);
        if (!*shared) {
            *shared = add_group(self, groups[row], texts[row], hash);
            (*shared)->is_of_levels = !kinds;
        }
        recent->count += !*own;
        groups[row] = *own = *shared;
        if (kinds && !((*shared)->kinds >> kinds[row] & 1))
            (*shared)->kinds |= (uint8_t)(1 << kinds[row]);
    }
    pthread_mutex_unlock(&self->lock);
}

/* The cell with GROUP_LEVELS more levels above it, whose row and column are a number's halves. */
static inline qb_cell cell_under(uint32_t number, qb_cell cell)
{
    return (qb_cell){(uint64_t)(uint16_t)number << cell.depth | cell.row,
                     (uint64_t)(number >> GROUP_LEVELS) << cell.depth | cell.col,
                     (uint8_t)(cell.depth + GROUP_LEVELS)};
}

static uint32_t number_above(qb_cell cell)
{
    const qb_cell top = cell_ancestor(cell, GROUP_LEVELS);
    return (uint32_t)(top.col << GROUP_LEVELS | top.row);
}

static qb_cell cell_below(qb_cell cell)
{
    const unsigned depth = cell.depth - GROUP_LEVELS;
    return (qb_cell){cell.row & last_index(depth), cell.col & last_index(depth), (uint8_t)depth};
}

static qb_cell place_deep_cell(group_set *self, recent_groups *recent, group *within, qb_cell cell)
{
    char levels[8];
    store_word(levels, number_above(cell));
    find_groups(self, recent, &(span){levels, sizeof(uint32_t)}, NULL, 1, &within);
    return cell_under(within->number, cell_below(cell));
}

void group_set_add(group_set *self, tally *into, unsigned worker, const group_values *columns,
                   const cell_columns *cells, const measure_values *measures, size_t first,
                   size_t end)
{
    recent_groups *recent = &self->recent[worker];
    if (!recent->table.slots)
        recent->table = table_make(RECENT_SLOTS);
    group *groups[BATCH_ROWS];
    memset(groups + first, 0, (end - first) * sizeof(group *));
    for (const group_values *each = columns; each < columns + self->column_count; each++)
        find_groups(self, recent, each->texts + first, each->kinds + first, end - first,
                    groups + first);
    cell_columns placed;
    for (size_t row = first; row < end; row++) {
        const qb_cell cell = cell_at(cells, row);
        cell_put(&placed, row,
                 __builtin_expect(cell.depth <= QB_MAX_DEPTH - GROUP_LEVELS, 1)
                     ? cell_under(groups[row]->number, cell)
                     : place_deep_cell(self, recent, groups[row], cell));
    }
    tally_add(into, worker, &placed, measures, first, end);
}

/* Finishing */

/* Most groups differ in their first word, which is kept here to spare the cache. */
typedef struct {
    uint64_t start;
    const group *values;
} ranked_group;

static int compare_groups(const group *a, const group *b)
{
    while (a->outer != b->outer) {
        a = a->outer;
        b = b->outer;
    }
    const int order = memcmp(a->words, b->words, smaller(a->size, b->size));
    return order != 0 ? order : (a->size > b->size) - (a->size < b->size);
}

static int compare_ranked(const void *left, const void *right)
{
    const ranked_group *a = left, *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : compare_groups(a->values, b->values);
}

static int compare_entries(const void *a, const void *b)
{
    return entry_comes_before(b, a) - entry_comes_before(a, b);
}

static const group *group_of_entry(const group_set *self, const tally_entry *entry)
{
    return numbered_group(self, number_above(entry_cell(entry, GROUP_LEVELS)));
}

static uint32_t number_of_values(const group *self)
{
    return (self->is_of_levels ? self->outer : self)->number;
}

/* `places` has each group's count of entries, and is left with where they are to start. */
static size_t sort_groups(group_set *self, size_t *places)
{
    ranked_group *ranked = allocate(self->all.count, sizeof *ranked);
    size_t count = 0;
    for (size_t number = 0; number < self->all.count; number++) {
        const group *each = numbered_group(self, number), *top = each;
        while (top->outer)
            top = top->outer;
        if (places[number] > 0)
            ranked[count++] = (ranked_group){__builtin_bswap64(load_word(top->words)), each};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    self->sorted = allocate(count, sizeof *self->sorted);
    for (size_t i = 0, start = 0; i < count; start += self->sorted[i++].count) {
        size_t *place = &places[ranked[i].values->number];
        self->sorted[i] = (group_cells){
            ranked[i].values, entry_at(self->entries, start, entry_size(self->aggregates)), *place};
        *place = start;
    }
    free(ranked);
    return count;
}

size_t group_set_finish(group_set *self, tally *from, const aggregate_set *aggregates,
                        const group_cells **sorted)
{
    const size_t size = entry_size(aggregates), parts = tally_partition_count(from);
    free(self->all.slots);
    self->all.slots = NULL;
    size_t *places = allocate(self->all.count, sizeof *places);
    for (size_t i = 0; i < parts; i++) {
        const partition *part = tally_partition(from, i);
        for (size_t k = 0; k < part->count; k++)
            places[number_of_values(group_of_entry(self, entry_at(part->sorted, k, size)))]++;
        self->entry_count += part->count;
    }
    self->aggregates = aggregates;
    self->entries = allocate_scattered(self->entry_count, size);
    const size_t count = sort_groups(self, places);
    bool has_deep_cells = false;
    for (size_t i = 0; i < parts; i++) {
        const partition *part = tally_partition(from, i);
        for (size_t k = 0; k < part->count; k++) {
            tally_entry *entry = entry_at(part->sorted, k, size);
            const group *within = group_of_entry(self, entry);
            qb_cell cell = cell_below(entry_cell(entry, entry_depth(entry)));
            if (within->is_of_levels)
                cell = cell_under((uint32_t)load_word(within->words), cell);
            has_deep_cells |= within->is_of_levels;
            tally_entry *moved = entry_at(self->entries, places[number_of_values(within)]++, size);
            entry_copy(moved, entry, size);
            *moved = entry_of(cell, entry_rows(entry));
            memset(entry_states(entry), 0, aggregates->state_size);
        }
    }
    free(places);
    tally_free(from);
    for (size_t i = 0; has_deep_cells && i < count; i++)
        qsort(self->sorted[i].entries, self->sorted[i].count, size, compare_entries);
    *sorted = self->sorted;
    return count;
}

/* A value that came in several ways, such as 1 and "1", is plain text. */
void group_read_values(const group *self, size_t column_count, field *values)
{
    for (; column_count > 0; self = self->outer) {
        const unsigned kinds = self->kinds;
        values[--column_count] = (field){
            text_of(self), kinds & (kinds - 1) ? FIELD_TEXT : (field_kind)lowest_bit(kinds)};
    }
}

void group_set_free(group_set *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->entry_count; i++)
        aggregates_end(self->aggregates,
                       entry_states(entry_at(self->entries, i, entry_size(self->aggregates))));
    for (size_t i = 0; i < self->block_count; i++)
        buffer_free(&self->blocks[i]);
    for (unsigned i = 0; i < self->workers; i++)
        free(self->recent[i].table.slots);
    pthread_mutex_destroy(&self->lock);
    buffer_free(&self->numbered);
    free(self->recent);
    free(self->all.slots);
    free(self->blocks);
    free(self->sorted);
    free(self->entries);
    free(self);
}
