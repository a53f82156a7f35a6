/* The distinct cells of a plot, with what is drawn for each. A zeroed table is empty and ready. */
#ifndef PLOT_CELL_TABLE_H
#define PLOT_CELL_TABLE_H

#include "core/cell.h"

enum { MAX_PLOT_CELLS = 65536 };

typedef struct {
    qb_cell cell;
    bool is_in_even_run;
    bool holds_others; /* known once the table is sorted */
    double count;
    double value;  /* that gives it its colour, or NaN */
    double weight; /* of a mean: the part of the count that has a value */
} plot_cell;

typedef struct {
    plot_cell *items;
    size_t count;
    uint32_t *slots; /* a hash table of places in `items`, from 1 */
} cell_table;

/* A cell holds itself. */
static inline bool plot_cell_holds(qb_cell outer, qb_cell inner)
{
    if (outer.depth > inner.depth)
        return false;
    const qb_cell above = cell_ancestor(inner, outer.depth);
    return above.row == outer.row && above.col == outer.col;
}

/* A child, from 0 to 3 in Z order. */
static inline qb_cell plot_cell_quarter(qb_cell cell, unsigned which)
{
    return (qb_cell){2 * cell.row + which / 2, 2 * cell.col + which % 2, (uint8_t)(cell.depth + 1)};
}

/* Finds a cell, or adds it with nothing to draw. There is room for one past MAX_PLOT_CELLS. */
plot_cell *cell_table_get(cell_table *self, qb_cell cell);

/* Into Z order, with each cell before those that it holds. No more cells may be added. */
void cell_table_sort(cell_table *self);

void cell_table_free(cell_table *self);

#endif
