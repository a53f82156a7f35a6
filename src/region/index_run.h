/* A run of cells at one depth, by their Z-order indexes. */
#ifndef REGION_INDEX_RUN_H
#define REGION_INDEX_RUN_H

#include "core/bits.h"

/* Inclusive, since the grid at depth 64 has 2^128 cells. */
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

#endif
