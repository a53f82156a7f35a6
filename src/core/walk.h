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

/* The kind of one half of a node, or NO_NODE if the box misses it. An edge runs through just one
 * half. The other half is inside the box or outside it, by which side of the edge it is on. */
static inline unsigned node_half(const qb_box *box, unsigned level, unsigned edges, unsigned half)
{
    const bool by_row = level % 2 == 0;
    const unsigned shift = by_row ? ROW_EDGES_SHIFT : 0;
    const uint64_t min = by_row ? box->row_min : box->col_min;
    const uint64_t max = by_row ? box->row_max : box->col_max;
    const unsigned bit = (level - 1) / 2;
    const unsigned in_high = (unsigned)((min >> bit & 1) * AT_MIN | (max >> bit & 1) * AT_MAX);
    const unsigned here = edges >> shift & AT_BOTH;
    const unsigned lost = here & (half ? ~in_high : in_high);
    const bool has_gap = (min > max) & (here == AT_BOTH);
    const bool outside = (lost & (half ? AT_MAX : AT_MIN)) != 0 && !has_gap;
    return outside ? NO_NODE : edges & ~(lost << shift);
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

typedef struct {
    unsigned low, high;
} node_halves;

static inline node_halves halves_of(const qb_box *box, unsigned level, unsigned edges)
{
    return (node_halves){node_half(box, level, edges, 0), node_half(box, level, edges, 1)};
}

typedef struct {
    unsigned kinds;                  /* a bit for each that the level has */
    uint64_t counts[NODE_KINDS + 1]; /* the last is for NO_NODE, and is never read */
} census;

static inline census census_of_top(void)
{
    return (census){1U << (NODE_KINDS - 1), {[NODE_KINDS - 1] = 1}};
}

/* Begins the level below, and returns this level's kinds. Each must then be split or taken, lowest
 * first. That works in place: a half has no edge that its node lacks, so its kind is never a higher
 * number, and that count has been taken already. */
static inline unsigned census_restart(census *self)
{
    const unsigned kinds = self->kinds % (1U << NODE_KINDS);
    self->kinds = 0;
    return kinds;
}

/* Removes the nodes of one kind, and returns how many there were. */
static inline uint64_t census_take(census *self, unsigned edges)
{
    const uint64_t count = self->counts[edges];
    self->counts[edges] = 0;
    return count;
}

/* The same, but their halves are put in. */
static inline uint64_t census_split(census *self, unsigned edges, node_halves halves)
{
    const uint64_t count = census_take(self, edges);
    self->counts[halves.low] = add_saturating(self->counts[halves.low], count);
    self->counts[halves.high] = add_saturating(self->counts[halves.high], count);
    self->kinds |= 1U << halves.low | 1U << halves.high;
    return count;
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
