#include "plot/cell_table.h"

#include "text/memory.h"

#include <math.h>
#include <stdlib.h>

enum { SLOT_BITS = 18, SLOT_COUNT = 1 << SLOT_BITS };
_Static_assert(SLOT_COUNT >= 4 * MAX_PLOT_CELLS, "a search must soon reach an empty slot");

static size_t first_slot(qb_cell cell)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = (cell.row + cell.depth) * golden;
    mixed = (mixed ^ mixed >> 32 ^ cell.col) * golden;
    return (size_t)((mixed ^ mixed >> 32) * golden >> (64 - SLOT_BITS));
}

plot_cell *cell_table_get(cell_table *self, qb_cell cell)
{
    if (!self->slots) {
        self->slots = allocate(SLOT_COUNT, sizeof *self->slots);
        self->items = allocate(MAX_PLOT_CELLS + 1, sizeof *self->items);
    }
    size_t slot = first_slot(cell);
    for (; self->slots[slot] != 0; slot = (slot + 1) % SLOT_COUNT) {
        plot_cell *item = &self->items[self->slots[slot] - 1];
        if (item->cell.row == cell.row && item->cell.col == cell.col &&
            item->cell.depth == cell.depth)
            return item;
    }
    self->items[self->count] = (plot_cell){.cell = cell, .value = NAN};
    self->slots[slot] = (uint32_t)++self->count;
    return &self->items[self->count - 1];
}

static uint128 corner_index(qb_cell cell)
{
    const unsigned levels = QB_MAX_DEPTH - cell.depth;
    return interleave(shift_up(cell.row, levels), shift_up(cell.col, levels));
}

static int compare_cells(const void *left, const void *right)
{
    const qb_cell a = ((const plot_cell *)left)->cell, b = ((const plot_cell *)right)->cell;
    const uint128 at_a = corner_index(a), at_b = corner_index(b);
    return at_a == at_b ? a.depth - b.depth : at_a < at_b ? -1 : 1;
}

void cell_table_sort(cell_table *self)
{
    if (self->count > 1)
        qsort(self->items, self->count, sizeof *self->items, compare_cells);
    for (size_t i = 1; i < self->count; i++)
        self->items[i - 1].holds_others =
            plot_cell_holds(self->items[i - 1].cell, self->items[i].cell);
}

void cell_table_free(cell_table *self)
{
    free(self->items);
    free(self->slots);
}
