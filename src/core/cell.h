/* Cell arithmetic that is inlined into the batch loops. */
#ifndef CORE_CELL_H
#define CORE_CELL_H

#include "core/bits.h"

static inline qb_status cell_check(qb_cell cell, unsigned deepest)
{
    if (cell.depth > deepest)
        return QB_BAD_DEPTH;
    return (cell.row | cell.col) > last_index(cell.depth) ? QB_OUT_OF_RANGE : QB_OK;
}

/* Adds a signed distance to a position, wrapping round past 0 or `last`. Returns true if it did not
 * have to wrap. The CPU cannot predict the signs in real data, so there is no branch. */
static inline bool axis_step(uint64_t *position, uint64_t last, uint64_t distance, bool backwards)
{
    const uint64_t sign = -(uint64_t)backwards;
    const uint64_t room = *position ^ (last & ~sign);
    *position = (*position + ((distance ^ sign) - sign)) & last;
    return distance <= room;
}

/* Moves a valid cell in place, and tells whether it stayed on the grid. */
static inline bool cell_step(qb_cell *cell, qb_offset dx, qb_offset dy, bool wrap)
{
    const uint64_t last = last_index(cell->depth);
    const unsigned across = axis_step(&cell->col, last, dx.magnitude, dx.negative);
    const unsigned down = axis_step(&cell->row, last, dy.magnitude, !dy.negative);
    return down & (across | wrap);
}

static inline qb_cell cell_ancestor(qb_cell cell, unsigned depth)
{
    const unsigned levels = cell.depth - depth;
    return (qb_cell){shift_down(cell.row, levels), shift_down(cell.col, levels), (uint8_t)depth};
}

#endif
