/* A walk over a box in Z order, three levels of the tree at a time.
 *
 * A block is a cell seen as 8 by 8 parts, so a set of its parts is one word, with a bit for each in
 * Z order. The parts that a box touches are a set of rows ANDed with a set of columns, and so are
 * the parts that it holds whole. The walk keeps both sets for each block on its path, and enters
 * only the parts that are cut by the box's edge.
 *
 * The box must not cross the grid's east edge, and its indexes must fit a word. */
#ifndef KERNEL_BOX_BLOCKS_H
#define KERNEL_BOX_BLOCKS_H

#include "core/bits.h"

enum { BLOCK_LEVELS = 3, BLOCK_SIDE = 8, BLOCK_WALK_DEPTH = 32 };

typedef struct {
    uint64_t row, col, index; /* of its first cell, at the box's depth */
    uint64_t left;            /* the parts that the box touches and the walk has yet to pass */
    uint64_t whole;
} block;

typedef struct {
    qb_box box;
    /* The parts of path[n] are BLOCK_LEVELS * n levels above the box's depth. */
    block path[BLOCK_WALK_DEPTH / BLOCK_LEVELS + 1];
    unsigned current, top;
} block_walk;

static inline bool block_walk_takes(qb_box box)
{
    return box.depth <= BLOCK_WALK_DEPTH && box.col_min <= box.col_max;
}

/* A part's row and column within its block. */
static inline uint64_t part_row(unsigned part)
{
    static const char rows[] = "0011001122332233001100112233223344554455667766774455445566776677";
    return (uint64_t)(rows[part] - '0');
}

static inline uint64_t part_col(unsigned part)
{
    static const char cols[] = "0101232301012323454567674545676701012323010123234545676745456767";
    return (uint64_t)(cols[part] - '0');
}

/* The parts in rows or columns from `first` up to but not including `end`. */
static inline uint64_t parts_between(const uint64_t before[BLOCK_SIDE + 1], uint64_t first,
                                     uint64_t end)
{
    return before[smaller(end, BLOCK_SIDE)] & ~before[first];
}

/* Narrows a block's sets by one axis of the box, which the block is known to meet. */
static inline void block_clip(block *self, const uint64_t before[BLOCK_SIDE + 1], unsigned levels,
                              uint64_t origin, uint64_t min, uint64_t max)
{
    const uint64_t first = larger(min, origin) - origin, end = max + 1 - origin;
    const uint64_t round_up = last_index(levels);
    self->left &= parts_between(before, first >> levels, (end + round_up) >> levels);
    self->whole &= parts_between(before, (first + round_up) >> levels, end >> levels);
}

static inline void block_walk_enter(block_walk *self, unsigned step, uint64_t row, uint64_t col,
                                    uint64_t index)
{
    /* Entry n has the parts in the first n rows, or the first n columns. */
    static const uint64_t rows_before[BLOCK_SIDE + 1] = {
        0x0000000000000000, 0x0000000000330033, 0x0000000000ff00ff,
        0x0000000033ff33ff, 0x00000000ffffffff, 0x00330033ffffffff,
        0x00ff00ffffffffff, 0x33ff33ffffffffff, 0xffffffffffffffff,
    };
    static const uint64_t cols_before[BLOCK_SIDE + 1] = {
        0x0000000000000000, 0x0000050500000505, 0x00000f0f00000f0f,
        0x00005f5f00005f5f, 0x0000ffff0000ffff, 0x0505ffff0505ffff,
        0x0f0fffff0f0fffff, 0x5f5fffff5f5fffff, 0xffffffffffffffff,
    };
    const qb_box *box = &self->box;
    block entered = {row, col, index, UINT64_MAX, UINT64_MAX};
    block_clip(&entered, rows_before, BLOCK_LEVELS * step, row, box->row_min, box->row_max);
    block_clip(&entered, cols_before, BLOCK_LEVELS * step, col, box->col_min, box->col_max);
    self->path[step] = entered;
    self->current = step;
}

/* Starts at the smallest block that holds the box, and is not itself a whole part of another. */
static inline void block_walk_begin(block_walk *self, qb_box box)
{
    const uint64_t differing = (box.row_min ^ box.row_max) | (box.col_min ^ box.col_max);
    self->box = box;
    self->top = bit_length(differing) / BLOCK_LEVELS;
    const uint64_t within = last_index(BLOCK_LEVELS * (self->top + 1));
    const uint64_t row = box.row_min & ~within, col = box.col_min & ~within;
    block_walk_enter(self, self->top, row, col, (uint64_t)interleave(row, col));
}

/* Goes to the block whose first part left is the next to report, and returns it, or NULL at the
 * end. That part is whole. With `to_cells` it is also a single cell. The caller takes the parts
 * that it has used out of `left`. */
static inline block *block_walk_next(block_walk *self, bool to_cells)
{
    for (;;) {
        block *at = &self->path[self->current];
        if (at->left == 0) {
            if (self->current == self->top)
                return NULL;
            self->current++;
            continue;
        }
        const unsigned part = (unsigned)__builtin_ctzll(at->left);
        const unsigned levels = BLOCK_LEVELS * self->current;
        if (to_cells ? levels == 0 : at->whole >> part & 1)
            return at;
        at->left &= at->left - 1;
        block_walk_enter(self, self->current - 1, at->row + (part_row(part) << levels),
                         at->col + (part_col(part) << levels),
                         at->index + ((uint64_t)part << 2 * levels));
    }
}

#endif
