/* A depth-first walk over the part of the Z-order tree that a box touches.
 *
 * The tree here is binary. A node at `level` holds 2^level indexes. At an even level it is a square
 * cell, and splits into its north and south halves. At an odd level it splits into west and east.
 *
 * A node's "kind" is the set of the box's four edges that run through it. Nodes of one level and
 * kind hold the same part of the box, relative to their corners. There are only 16 kinds, so a
 * "census", the number of nodes of each kind, describes a whole level without visiting it. */
#ifndef CORE_WALK_H
#define CORE_WALK_H

#include "core/cell.h"

/* A kind has two bits for the box's first and last column, and above them two for its rows. */
enum { AT_MIN = 1, AT_MAX = 2, AT_BOTH = 3, ROW_EDGES_SHIFT = 2 };
enum { NODE_KINDS = 16, NO_NODE = NODE_KINDS };

/* The kind of one half of a node, or NO_NODE if the box misses it. */
static inline unsigned node_half(const qb_box *box, unsigned level, unsigned edges, unsigned half)
{
    const bool by_row = level % 2 == 0;
    const unsigned shift = by_row ? ROW_EDGES_SHIFT : 0;
    const uint64_t min = by_row ? box->row_min : box->col_min;
    const uint64_t max = by_row ? box->row_max : box->col_max;
    const unsigned min_half = min >> (level - 1) / 2 & 1;
    const unsigned max_half = max >> (level - 1) / 2 & 1;
    const unsigned here = edges >> shift & AT_BOTH;
    const bool outside = (here & AT_MIN && half < min_half) || (here & AT_MAX && half > max_half);
    if (outside && !(min > max && here == AT_BOTH))
        return NO_NODE;
    const unsigned lost = (half == min_half ? 0U : AT_MIN) | (half == max_half ? 0U : AT_MAX);
    return edges & ~(lost << shift);
}

/* The first and last row and column that the box holds of a node, from the node's corner. */
static inline qb_box node_extent(const qb_box *box, unsigned level, unsigned edges)
{
    const uint64_t rows = last_index(level / 2);
    const uint64_t cols = last_index((level + 1) / 2);
    if (box->col_min > box->col_max && (edges & AT_BOTH) == AT_BOTH)
        edges &= ~(unsigned)AT_BOTH;
    return (qb_box){.row_min = edges >> ROW_EDGES_SHIFT & AT_MIN ? box->row_min & rows : 0,
                    .col_min = edges & AT_MIN ? box->col_min & cols : 0,
                    .row_max = edges >> ROW_EDGES_SHIFT & AT_MAX ? box->row_max & rows : rows,
                    .col_max = edges & AT_MAX ? box->col_max & cols : cols};
}

/* Turns the number of nodes of each kind at a level into those of the level below. */
static inline void census_descend(const qb_box *box, unsigned level, uint64_t nodes[NODE_KINDS])
{
    /* This works in place. A half has no edge that its node lacks, so its kind is never a higher
     * number, and that entry has been read and cleared already. */
    for (unsigned edges = 0; edges < NODE_KINDS; edges++) {
        const uint64_t count = nodes[edges];
        nodes[edges] = 0;
        for (unsigned half = 0; count != 0 && half < 2; half++) {
            const unsigned kind = node_half(box, level, edges, half);
            if (kind != NO_NODE)
                nodes[kind] = add_saturating(nodes[kind], count);
        }
    }
}

/* Starts at the smallest cell that holds the whole box. */
static inline qb_status walk_begin(qb_walk *walk, qb_box box)
{
    const qb_cell corner = {box.row_max, box.col_min | box.col_max, box.depth};
    const qb_status status = cell_check(corner, QB_MAX_DEPTH);
    if (status != QB_OK)
        return status;
    if (box.row_min > box.row_max)
        return QB_OUT_OF_RANGE;
    if (box.col_min > box.col_max && box.col_min - 1 == box.col_max) {
        box.col_min = 0;
        box.col_max = last_index(box.depth);
    }
    const uint64_t differing = (box.row_min ^ box.row_max) | (box.col_min ^ box.col_max);
    const unsigned levels = box.col_min > box.col_max ? box.depth : bit_length(differing);
    *walk = (qb_walk){.box = box,
                      .row = box.row_min & ~last_index(levels),
                      .col = box.col_min & ~last_index(levels),
                      .top = (uint8_t)(2 * levels),
                      .level = (uint8_t)(2 * levels)};
    walk->edges[walk->top] = NODE_KINDS - 1;
    return QB_OK;
}

/* The coordinate by which the current node splits. */
static inline uint64_t *walk_axis(qb_walk *walk)
{
    return walk->level % 2 == 0 ? &walk->row : &walk->col;
}

static inline bool walk_enter(qb_walk *walk, unsigned half)
{
    const unsigned kind = node_half(&walk->box, walk->level, walk->edges[walk->level], half);
    if (kind == NO_NODE)
        return false;
    *walk_axis(walk) |= (uint64_t)half << (walk->level - 1) / 2;
    walk->edges[--walk->level] = (uint8_t)kind;
    return true;
}

static inline void walk_descend(qb_walk *walk)
{
    if (!walk_enter(walk, 0))
        walk_enter(walk, 1);
}

/* Goes past everything under the current node. */
static inline void walk_advance(qb_walk *walk)
{
    while (walk->level < walk->top) {
        const uint64_t bit = UINT64_C(1) << walk->level++ / 2;
        uint64_t *axis = walk_axis(walk);
        if (*axis & bit)
            *axis ^= bit;
        else if (walk_enter(walk, 1))
            return;
    }
    walk->done = true;
}

#endif
