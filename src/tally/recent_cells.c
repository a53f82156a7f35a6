#include "tally/recent_cells.h"

#include "text/memory.h"

#include <stdlib.h>

recent_cells recent_cells_make(size_t capacity, size_t entry_size)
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

void recent_cells_add(recent_cells *self, const cell_columns *cells, size_t first, size_t count,
                      char **states)
{
    self->rows += count;
    (self->rests > 0 ? append : look_up)(self, cells, first, count, states);
}

size_t recent_cells_take(recent_cells *self)
{
    enum { RESTS = 7 };
    const size_t count = self->count, repeats = self->rows - count;
    self->count = self->rows = self->count_when_tidied = 0;
    if (self->rests > 0) {
        self->rests--;
        return count;
    }
    self->rests = repeats < count / 8 ? RESTS : 0;
    for (size_t i = 0; i < count; i++) {
        tally_entry *entry = entry_at(self->entries, i, self->entry_size);
        *entry = entry_of((qb_cell){entry->high, entry->low, (uint8_t)entry_depth(entry)},
                          entry_rows(entry));
    }
    memset(self->slots, 0, sizeof *self->slots << self->slot_bits);
    return count;
}

void recent_cells_free(recent_cells *self)
{
    free(self->slots);
    *self = (recent_cells){0};
}
