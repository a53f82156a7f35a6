/* Arithmetic on valid cells, boxes and runs of cells, inlined into the batch loops. */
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

static inline qb_offset offset_difference(uint64_t to, uint64_t from)
{
    return (qb_offset){to < from ? from - to : to - from, to < from};
}

static inline qb_cell cell_ancestor(qb_cell cell, unsigned depth)
{
    const unsigned levels = cell.depth - depth;
    return (qb_cell){shift_down(cell.row, levels), shift_down(cell.col, levels), (uint8_t)depth};
}

/* Quarters are numbered from 0 to 3 in Z order. */
static inline qb_cell cell_quarter(qb_cell cell, unsigned quarter)
{
    return (qb_cell){2 * cell.row + quarter / 2, 2 * cell.col + quarter % 2,
                     (uint8_t)(cell.depth + 1)};
}

/* The smallest cell that holds a box, which does not cross the 180th meridian. */
static inline qb_cell cell_around_box(qb_box box)
{
    const unsigned levels = bit_length((box.row_min ^ box.row_max) | (box.col_min ^ box.col_max));
    return cell_ancestor((qb_cell){box.row_min, box.col_min, box.depth}, box.depth - levels);
}

/* The number of cells. It wraps to 0 for the whole grid at depth 64. */
static inline uint128 box_size(qb_box box)
{
    const uint64_t last_col = (box.col_max - box.col_min) & last_index(box.depth);
    return ((uint128)(box.row_max - box.row_min) + 1) * ((uint128)last_col + 1);
}

/* A run of cells at one depth, by their Z-order indexes. It includes `last`, as the grid at depth
 * 64 has 2^128 cells. */
typedef struct {
    uint128 first, last;
} index_run;

/* The index of the ancestor that is some levels up. */
static inline uint128 index_above(uint128 index, unsigned levels)
{
    return levels >= QB_MAX_DEPTH ? 0 : index >> 2 * levels;
}

/* The descendants of a cell at a depth, which may be its own. */
static inline index_run run_under(qb_cell cell, unsigned depth)
{
    const unsigned levels = depth - cell.depth;
    const uint128 first = cell.depth == 0 ? 0 : interleave(cell.row, cell.col) << 2 * levels;
    return (index_run){first, first | last_curve_index(levels)};
}

static inline qb_cell cell_of_index(uint128 index, unsigned depth)
{
    return (qb_cell){odd_bits(index), even_bits(index), (uint8_t)depth};
}

/* The smallest cell that holds a run. */
static inline qb_cell cell_around_run(index_run run, unsigned depth)
{
    const qb_cell first = cell_of_index(run.first, depth), last = cell_of_index(run.last, depth);
    return cell_around_box((qb_box){first.row, first.col, last.row, last.col, first.depth});
}

/* The largest cell that starts a run and lies within it. */
static inline qb_cell cell_starting_run(index_run run, unsigned depth)
{
    unsigned levels = 0;
    while (levels < depth && (run.first & last_curve_index(levels + 1)) == 0 &&
           run.last - run.first >= last_curve_index(levels + 1))
        levels++;
    return cell_of_index(index_above(run.first, levels), depth - levels);
}

#endif
