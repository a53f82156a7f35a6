/* Each worker counts rows in a small hash table of its own. Those tables share a fixed budget, and
 * one that fills is emptied into partitions that all the workers share. So memory follows the
 * distinct cells, however many threads there are.
 *
 * A partition has a range of cells, in order. It sorts its new entries in once they are as many as
 * its old ones, or three times as many while they bring few repeats, and is cut up once it is too
 * large to sort within the cache. The ranges thus fit the data, even if it is all in one town, and
 * at the end they need only be read one after another.
 */
#include "tally/tally.h"

#include "io/pipeline.h"
#include "tally/entry.h"
#include "text/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* One worker's hash table of the cells that it has met lately.
 *
 * Entries stay where they are added. Until they are taken, `high` and `low` hold a row and a
 * column, which saves interleaving them for every row of input. */
typedef struct {
    char *entries;
    size_t count, capacity, entry_size;
    uint32_t *slots; /* an entry's number from 1, or 0. The entries follow them in one block */
    unsigned slot_bits;
    size_t rows;                /* since it was last emptied */
    size_t count_at_last_flush; /* which tells how fast it fills */
    /* If few rows shared a cell, looking them up was wasted. For this many fills they are only
     * listed, with their paths, and the partitions find any repeats. */
    unsigned fills_without_lookup;
} recent_cells;

/* The capacity is a power of two. */
static recent_cells recent_cells_make(size_t capacity, size_t entry_size)
{
    const size_t slot_bytes = 2 * capacity * sizeof(uint32_t);
    char *block = allocate_scattered(1, slot_bytes + capacity * entry_size);
    return (recent_cells){.entries = block + slot_bytes,
                          .capacity = capacity,
                          .entry_size = entry_size,
                          .slots = (void *)block,
                          .slot_bits = bit_length(capacity)};
}

static uint32_t home_of(qb_cell cell, unsigned bits)
{
    const uint64_t mixed = cell.row * 0xc13fa9a902a6328f + cell.col * 0x91e10da5c79e7b1d +
                           cell.depth * 0x9e3779b97f4a7c15;
    return (uint32_t)(mixed >> (64 - bits));
}

/* The table may be larger than the cache, so each row's entry is asked for this many rows before it
 * is needed, and its slot as many again. */
enum { AHEAD = 32 };

/* For an empty slot this is the end of the slots, which does no harm. Unless it is inlined first,
 * GCC drops a call that only prefetches. */
__attribute__((always_inline)) static inline void prefetch_entry(const recent_cells *self,
                                                                 uint32_t slot)
{
    const char *end = self->entries + self->slots[slot] * self->entry_size;
    __builtin_prefetch(end - self->entry_size);
    __builtin_prefetch(end - 1);
}

static void look_up(recent_cells *self, const cell_columns *cells, size_t first, size_t count,
                    char **states)
{
    recent_cells table = *self;
    const uint32_t last_slot = (uint32_t)last_index(table.slot_bits);
    const size_t size = table.entry_size;
    uint32_t homes[BATCH_ROWS + 2 * AHEAD];
    for (size_t i = 0; i < count; i++)
        homes[i] = home_of(cell_at(cells, first + i), table.slot_bits);
    memset(homes + count, 0, sizeof *homes * 2 * AHEAD);
    for (size_t i = 0; i < 2 * AHEAD; i++)
        __builtin_prefetch(&table.slots[homes[i]]);
    for (size_t i = 0; i < AHEAD; i++)
        prefetch_entry(&table, homes[i]);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&table.slots[homes[i + 2 * AHEAD]]);
        prefetch_entry(&table, homes[i + AHEAD]);
        const qb_cell cell = cell_at(cells, first + i);
        const tally_entry wanted = {cell.row, cell.col, cell.depth};
        tally_entry *entry;
        for (uint32_t at = homes[i];; at = (at + 1) & last_slot) {
            if (table.slots[at] == 0) {
                entry = entry_at(table.entries, table.count, size);
                table.slots[at] = (uint32_t)++table.count;
                *entry = wanted;
                if (size > sizeof *entry)
                    memset(entry_states(entry), 0, size - sizeof *entry);
                break;
            }
            entry = entry_at(table.entries, table.slots[at] - 1, size);
            if (entry_is_same_cell(entry, &wanted))
                break;
        }
        entry->tail += ONE_ROW;
        states[i] = entry_states(entry);
    }
    self->count = table.count;
}

static void append(recent_cells *self, const cell_columns *cells, size_t first, size_t count,
                   char **states)
{
    const size_t size = self->entry_size;
    void *added = entry_at(self->entries, self->count, size);
    if (size > sizeof(tally_entry))
        memset(added, 0, count * size);
    for (size_t i = 0; i < count; i++) {
        tally_entry *entry = entry_at(added, i, size);
        *entry = entry_of(cell_at(cells, first + i), 1);
        states[i] = entry_states(entry);
    }
    self->count += count;
}

/* Counts a row for each of `count` cells from `first` on, and gives each one's states. There must
 * be room for them all to be new. */
static void recent_cells_add(recent_cells *self, const cell_columns *cells, size_t first,
                             size_t count, char **states)
{
    self->rows += count;
    (self->fills_without_lookup > 0 ? append : look_up)(self, cells, first, count, states);
}

/* Empties it, and returns how many entries it had. Those are in `entries` until the next add, and
 * the caller owns their states. */
static size_t recent_cells_take(recent_cells *self)
{
    enum { FILLS_WITHOUT_LOOKUP = 7 };
    const size_t count = self->count, repeats = self->rows - count;
    self->count = self->rows = self->count_at_last_flush = 0;
    if (self->fills_without_lookup > 0) {
        self->fills_without_lookup--;
        return count;
    }
    self->fills_without_lookup = repeats < count / 8 ? FILLS_WITHOUT_LOOKUP : 0;
    for (size_t i = 0; i < count; i++) {
        tally_entry *entry = entry_at(self->entries, i, self->entry_size);
        *entry = entry_of((qb_cell){entry->high, entry->low, (uint8_t)entry_depth(entry)},
                          entry_rows(entry));
    }
    memset(self->slots, 0, sizeof *self->slots << self->slot_bits);
    return count;
}

/* Does not free what the entries' states hold. */
static void recent_cells_free(recent_cells *self)
{
    free(self->slots);
    *self = (recent_cells){0};
}

/* The fast twin of recent_cells, for cells of one depth that are few enough to index an array. Each
 * item is a count of rows, and then states. */
typedef struct {
    char *block, *items; /* the second lies within the first */
    size_t item_size, last_used;
    unsigned depth, col_bits, row_bits;
} cell_array;

/* False, with nothing added, unless all the cells have a place in it. It may be larger than the
 * cache, so the rows go a few at a time, while the items of the next few are fetched. */
static bool cell_array_add(cell_array *self, const aggregate_set *aggregates,
                           const cell_columns *cells, const measure_values *measures, size_t first,
                           size_t count)
{
    const cell_array array = *self;
    uint64_t rows = 0, cols = 0;
    uint8_t other_depths = 0;
    for (size_t i = first; i < first + count; i++) {
        rows |= cells->row[i];
        cols |= cells->col[i];
        other_depths |= (uint8_t)(cells->depth[i] ^ array.depth);
    }
    if ((other_depths | rows >> array.row_bits | cols >> array.col_bits) != 0)
        return false;
    self->last_used |= rows << array.col_bits | cols;
    char *states[BATCH_ROWS];
    for (size_t done = 0, fetched = 0; done < count; done += AHEAD) {
        for (const size_t end = smaller(done + 2 * AHEAD, count); fetched < end; fetched++) {
            const size_t place =
                cells->row[first + fetched] << array.col_bits | cells->col[first + fetched];
            char *item = array.items + place * array.item_size;
            __builtin_prefetch(item, 1);
            __builtin_prefetch(item + array.item_size - 1, 1);
            states[fetched] = item + sizeof(uint64_t);
        }
        const size_t some = smaller(AHEAD, count - done);
        for (size_t i = done; i < done + some; i++)
            ((uint64_t *)(void *)states[i])[-1]++;
        aggregates_add_rows(aggregates, measures, first + done, some, states + done);
    }
    return true;
}

/* Frees it, and gives its cells as entries, whose states the caller owns. */
static buffer cell_array_take(cell_array *self, size_t entry_size)
{
    buffer entries = {0};
    for (size_t place = 0; self->items && place <= self->last_used; place++) {
        const uint64_t *item = (const void *)(self->items + place * self->item_size);
        if (*item == 0)
            continue;
        tally_entry *entry = buffer_push(&entries, entry_size);
        *entry = entry_of((qb_cell){place >> self->col_bits, place & last_index(self->col_bits),
                                    (uint8_t)self->depth},
                          *item);
        memcpy(entry_states(entry), item + 1, entry_size - sizeof *entry);
    }
    free(self->block);
    *self = (cell_array){0};
    return entries;
}

const tally_sizes usual_tally_sizes = {.table_bytes = 16 << 20, .partition_cells = 1 << 11};

/* Any more would not stay in the cache. */
enum { MOST_TABLE_CELLS = 1 << 17 };

typedef struct {
    pthread_mutex_t lock;
    partition cells;
} shared_partition;

struct tally {
    /* These do not change. */
    const aggregate_set *aggregates;
    size_t entry_size, table_cells, array_bytes, partition_cells;
    unsigned workers;

    /* Each belongs to its worker. */
    recent_cells *tables;
    cell_array *arrays;

    /* Held for reading while a table is emptied, and for writing to cut partitions up. It is
     * taken through the gate, or else many readers would keep a writer out while partitions grew.
     */
    pthread_rwlock_t lock;
    pthread_mutex_t gate;
    shared_partition **partitions;
    tally_entry *starts; /* the first cell that each may have */
    size_t count;
};

static void add_partition(tally *self, tally_entry start, partition cells)
{
    shared_partition *added = allocate(1, sizeof *added);
    pthread_mutex_init(&added->lock, NULL);
    added->cells = cells;
    self->partitions[self->count] = added;
    self->starts[self->count++] = start;
}

static void free_partition(const tally *self, shared_partition *shared)
{
    partition_free(&shared->cells, self->aggregates);
    pthread_mutex_destroy(&shared->lock);
    free(shared);
}

tally *tally_new(const aggregate_set *aggregates, unsigned workers, tally_sizes sizes)
{
    static const aggregate_set none = {0};
    tally *self = allocate(1, sizeof *self);
    self->aggregates = aggregates ? aggregates : &none;
    self->entry_size = entry_size(self->aggregates);
    self->table_cells = MOST_TABLE_CELLS;
    while (self->table_cells > BATCH_ROWS &&
           self->table_cells * self->entry_size * workers > sizes.table_bytes)
        self->table_cells /= 2;
    self->partition_cells = sizes.partition_cells;
    self->workers = workers;
    self->tables = allocate(workers, sizeof *self->tables);
    self->arrays = allocate(workers, sizeof *self->arrays);
    self->array_bytes = sizes.table_bytes / workers;
    pthread_rwlock_init(&self->lock, NULL);
    pthread_mutex_init(&self->gate, NULL);
    self->partitions = allocate(1, sizeof(shared_partition *));
    self->starts = allocate(1, sizeof *self->starts);
    add_partition(self, (tally_entry){0}, (partition){0});
    return self;
}

static size_t find_partition(const tally *self, const tally_entry *entry)
{
    size_t found = 0;
    for (size_t left = self->count, half; (half = left / 2) > 0; left -= half)
        found += entry_comes_before(entry, &self->starts[found + half]) ? 0 : half;
    return found;
}

/* The fast twin of that, for entries whose first word decides. Each step is taken for several
 * entries, and with no branch, so that the searches overlap. */
static void find_partitions(const tally *self, const void *entries, size_t count, uint32_t *found)
{
    enum { TOGETHER = 8 };
    const size_t size = self->entry_size;
    size_t first = 0;
    for (; first + TOGETHER <= count; first += TOGETHER) {
        const void *sought = entry_at(entries, first, size);
        const tally_entry *starts[TOGETHER];
        for (size_t i = 0; i < TOGETHER; i++)
            starts[i] = self->starts;
        for (size_t left = self->count, half; (half = left / 2) > 0; left -= half)
#pragma GCC unroll 8
            for (size_t i = 0; i < TOGETHER; i++)
                starts[i] = (const void *)((const char *)starts[i] +
                                           (-(size_t)(starts[i][half].high <=
                                                      entry_at(sought, i, size)->high) &
                                            half * sizeof **starts));
        for (size_t i = 0; i < TOGETHER; i++) {
            const tally_entry *entry = entry_at(sought, i, size);
            found[first + i] = (uint32_t)(entry_comes_before(entry, starts[i])
                                              ? find_partition(self, entry)
                                              : (size_t)(starts[i] - self->starts));
        }
    }
    for (; first < count; first++)
        found[first] = (uint32_t)find_partition(self, entry_at(entries, first, size));
}

/* Returns whether any partition is now too large. */
static bool share_out(const tally *self, const void *entries, size_t count, buffer *scratch)
{
    uint32_t *homes = allocate(2 * (count + self->count), sizeof *homes);
    uint32_t *order = homes + count, *starts = order + count, *sizes = starts + self->count;
    find_partitions(self, entries, count, homes);
    for (size_t i = 0; i < count; i++)
        sizes[homes[i]]++;
    for (size_t i = 0; i < self->count; i++)
        starts[i] = sizes[i] + (i > 0 ? starts[i - 1] : 0);
    for (size_t i = count; i-- > 0;)
        order[--starts[homes[i]]] = (uint32_t)i;
    /* A busy partition is left for a second round, or workers would queue at one after another. */
    bool has_too_large = false;
    int (*const locks[])(pthread_mutex_t *) = {pthread_mutex_trylock, pthread_mutex_lock};
    for (size_t round = 0; round < COUNT_OF(locks); round++)
        for (size_t i = 0; i < self->count; i++) {
            shared_partition *to = self->partitions[i];
            if (sizes[i] == 0 || locks[round](&to->lock) != 0)
                continue;
            partition_add(&to->cells, entries, order + starts[i], sizes[i], self->aggregates,
                          scratch);
            has_too_large |= to->cells.count > self->partition_cells;
            pthread_mutex_unlock(&to->lock);
            sizes[i] = 0;
        }
    free(homes);
    return has_too_large;
}

static size_t pieces_of(const tally *self, const partition *cells)
{
    return larger((cells->count + self->partition_cells - 1) / self->partition_cells, 1);
}

/* The first piece stays in the partition that it was. */
static void cut_up(tally *self, partition *cells, buffer *displaced)
{
    partition_take_waiting(cells, self->entry_size, displaced);
    for (size_t left = pieces_of(self, cells); left > 1; left--) {
        const partition rest = partition_cut(cells, cells->count / left, self->entry_size);
        add_partition(self, *(const tally_entry *)rest.sorted, rest);
        cells = &self->partitions[self->count - 1]->cells;
    }
}

/* All other workers wait for this, so it sorts nothing. The entries that were waiting in those
 * partitions are added to `displaced`. */
static void cut_up_large_partitions(tally *self, buffer *displaced)
{
    shared_partition **old = self->partitions;
    tally_entry *old_starts = self->starts;
    const size_t old_count = self->count;
    size_t count = 0;
    for (size_t i = 0; i < old_count; i++)
        count += pieces_of(self, &old[i]->cells);
    self->partitions = allocate(count, sizeof(shared_partition *));
    self->starts = allocate(count, sizeof *self->starts);
    self->count = 0;
    for (size_t i = 0; i < old_count; i++) {
        self->partitions[self->count] = old[i];
        self->starts[self->count++] = old_starts[i];
        if (old[i]->cells.count > self->partition_cells)
            cut_up(self, &old[i]->cells, displaced);
    }
    free(old);
    free(old_starts);
}

static void lock_through_gate(tally *self, int (*lock)(pthread_rwlock_t *))
{
    pthread_mutex_lock(&self->gate);
    lock(&self->lock);
    pthread_mutex_unlock(&self->gate);
}

/* It goes a slice at a time, so that the first partitions are cut up before they have them all.
 * Returns the entries that cutting has displaced. */
static buffer share_out_in_slices(tally *self, const void *entries, size_t count, buffer *scratch)
{
    enum { MOST_PARTITIONS_A_SLICE = 16 };
    buffer displaced = {0};
    for (size_t first = 0, slice; first < count; first += slice) {
        lock_through_gate(self, pthread_rwlock_rdlock);
        slice = smaller(count - first,
                        smaller(2 * self->count, MOST_PARTITIONS_A_SLICE) * self->partition_cells);
        const bool has_too_large =
            share_out(self, entry_at(entries, first, self->entry_size), slice, scratch);
        pthread_rwlock_unlock(&self->lock);
        if (has_too_large) {
            lock_through_gate(self, pthread_rwlock_wrlock);
            cut_up_large_partitions(self, &displaced);
            pthread_rwlock_unlock(&self->lock);
        }
    }
    return displaced;
}

static void share_all(tally *self, const void *entries, size_t count)
{
    buffer scratch = {0};
    buffer left = share_out_in_slices(self, entries, count, &scratch);
    while (left.size > 0) {
        buffer done = left;
        left = share_out_in_slices(self, done.data, done.size / self->entry_size, &scratch);
        buffer_free(&done);
    }
    buffer_free(&left);
    buffer_free(&scratch);
}

/* The array has no items if this depth has too many cells. With groups, a group's number stands
 * above the bits of a cell's row, so the array gets as many rows as fit. */
static cell_array array_for_depth(const tally *self, unsigned depth)
{
    const bool has_groups = self->aggregates->group_count > 0;
    cell_array array = {.item_size = sizeof(uint64_t) + self->aggregates->state_size,
                        .depth = depth,
                        .col_bits = depth - has_groups * GROUP_LEVELS};
    const unsigned bits = bit_length(self->array_bytes / array.item_size);
    if (2 * array.col_bits >= bits)
        return (cell_array){.item_size = array.item_size};
    array.row_bits = has_groups ? bits - 1 - array.col_bits : depth;
    /* A large array is read in no order, so it starts on a huge page. The spare room is never
     * touched, and so costs no memory. */
    const size_t size = array.item_size << (array.row_bits + array.col_bits), huge = 2 << 20;
    const bool is_large = size >= huge / 2;
    array.block = allocate_scattered(1, size + is_large * 4 * huge);
    array.items = array.block + is_large * (-(uintptr_t)array.block % huge);
    return array;
}

void tally_add(tally *self, unsigned worker, const cell_columns *cells,
               const measure_values *measures, size_t first, size_t end)
{
    recent_cells *table = &self->tables[worker];
    cell_array *array = &self->arrays[worker];
    if (array->item_size == 0)
        *array = array_for_depth(self, cells->depth[first]);
    if (array->items &&
        cell_array_add(array, self->aggregates, cells, measures, first, end - first))
        return;
    if (!table->entries)
        *table = recent_cells_make(self->table_cells, self->entry_size);
    if (table->count + (end - first) > table->capacity)
        share_all(self, table->entries, recent_cells_take(table));
    char *states[BATCH_ROWS];
    recent_cells_add(table, cells, first, end - first, states);
    if (self->aggregates->use_count > 0)
        aggregates_add_rows(self->aggregates, measures, first, end - first, states);
}

/* A thread that sorts partitions until none is left. */
typedef struct {
    const tally *whole;
    buffer scratch;
    size_t *left; /* shared, under the pipeline's input lock */
    size_t partition;
} finisher;

static bool take_partition(void *worker)
{
    finisher *self = worker;
    if (*self->left == 0)
        return false;
    self->partition = --*self->left;
    return true;
}

static void sort_partition(void *worker, unsigned slot, pipeline_turn *turn)
{
    (void)slot, (void)turn;
    finisher *self = worker;
    partition_sort(&self->whole->partitions[self->partition]->cells, self->whole->aggregates,
                   &self->scratch);
}

static bool commit_nothing(void *worker, unsigned slot)
{
    (void)worker, (void)slot;
    return true;
}

static void sort_all(tally *self)
{
    static const pipeline_calls steps = {take_partition, sort_partition, commit_nothing, NULL};
    size_t left = self->count;
    finisher *threads = allocate(self->workers, sizeof *threads);
    for (unsigned i = 0; i < self->workers; i++)
        threads[i] = (finisher){.whole = self, .left = &left};
    pipeline_run(&steps, threads, sizeof *threads, self->workers);
    for (unsigned i = 0; i < self->workers; i++)
        buffer_free(&threads[i].scratch);
    free(threads);
}

void tally_flush(tally *self, unsigned worker, bool is_done)
{
    recent_cells *table = &self->tables[worker];
    const size_t growth = table->count - table->count_at_last_flush;
    if (table->count > 0 && (is_done || table->count + 2 * growth > table->capacity))
        share_all(self, table->entries, recent_cells_take(table));
    table->count_at_last_flush = table->count;
    if (!is_done)
        return;
    recent_cells_free(table);
    buffer entries = cell_array_take(&self->arrays[worker], self->entry_size);
    share_all(self, entries.data, entries.size / self->entry_size);
    buffer_free(&entries);
}

void tally_finish(tally *self)
{
    for (unsigned i = 0; i < self->workers; i++)
        tally_flush(self, i, true);
    sort_all(self);
}

size_t tally_partition_count(const tally *self)
{
    return self->partitions[0]->cells.count > 0 ? self->count : 0;
}

const partition *tally_partition(const tally *self, size_t i)
{
    return &self->partitions[i]->cells;
}

const aggregate_set *tally_aggregates(const tally *self)
{
    return self->aggregates;
}

void tally_free(tally *self)
{
    if (!self)
        return;
    for (unsigned i = 0; i < self->workers; i++)
        tally_flush(self, i, true);
    for (size_t i = 0; i < self->count; i++)
        free_partition(self, self->partitions[i]);
    pthread_rwlock_destroy(&self->lock);
    pthread_mutex_destroy(&self->gate);
    free(self->tables);
    free(self->arrays);
    free(self->partitions);
    free(self->starts);
    free(self);
}
