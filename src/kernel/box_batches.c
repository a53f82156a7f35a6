/* The results come from the walk in kernel/box_blocks.h. Their number is needed first, and is
 * worked out level by level from the box's edges. Those sums may wrap round on the way, but their
 * results fit a word. A box that the walk does not take goes to the twin. */
#include "kernel/box_batches.h"

#include <string.h>

/* How many cells, `levels` up, lie wholly between two rows or two columns. */
static uint64_t whole_between(uint64_t min, uint64_t max, unsigned levels)
{
    const uint64_t first = (min + last_index(levels)) >> levels, end = (max + 1) >> levels;
    return larger(first, end) - first;
}

/* How many cells, `levels` + 1 up, have their middle line between two rows or two columns. */
static uint64_t middles_between(uint64_t min, uint64_t max, unsigned levels)
{
    const uint64_t half = UINT64_C(1) << levels;
    return ((max + half) >> (levels + 1)) - ((min + half) >> (levels + 1));
}

static uint64_t count_cells(qb_box box)
{
    return area_saturating(box.row_max - box.row_min, box.col_max - box.col_min);
}

static uint64_t count_whole(qb_box box, unsigned levels)
{
    return whole_between(box.row_min, box.row_max, levels) *
           whole_between(box.col_min, box.col_max, levels);
}

/* A cell more than this many levels up is both wider and taller than the box. */
static unsigned longer_side_levels(qb_box box)
{
    return bit_length(larger(box.row_max - box.row_min, box.col_max - box.col_min));
}

/* Each whole cell above the box's depth takes the place of its four children. */
static uint64_t count_compact(qb_box box)
{
    uint64_t count = count_whole(box, 0);
    for (unsigned levels = longer_side_levels(box); levels > 0; levels--)
        count -= 3 * count_whole(box, levels);
    return count;
}

/* A run starts at each cell of the box, unless the cell before it on the curve is in the box too.
 * The curve steps from a west quarter to an east one across the quarters' whole height, and from a
 * north half to a south one across the halves' whole width. */
static uint64_t count_runs(qb_box box)
{
    uint64_t count = count_whole(box, 0);
    for (unsigned levels = 0, last = longer_side_levels(box); levels <= last; levels++) {
        count -= whole_between(box.row_min, box.row_max, levels) *
                 middles_between(box.col_min, box.col_max, levels);
        count -= middles_between(box.row_min, box.row_max, levels) *
                 whole_between(box.col_min, box.col_max, levels + 1);
    }
    return count;
}

void box_cover_begin(box_cover *self, qb_box box, bool compact)
{
    self->compact = compact;
    self->uses_twin = !block_walk_takes(box);
    if (self->uses_twin) {
        qb_cover_begin(&self->twin, box, compact);
        self->total = self->twin.total;
    } else {
        block_walk_begin(&self->walk, box);
        self->total = compact ? count_compact(box) : count_cells(box);
    }
}

static size_t fill_cells(block_walk *walk, size_t room, uint64_t *rows, uint64_t *cols,
                         uint8_t *depths)
{
    size_t count = 0;
    for (block *at; count < room && (at = block_walk_next(walk, true));) {
        block here = *at;
        for (; here.left != 0 && count < room; here.left &= here.left - 1, count++) {
            const unsigned part = (unsigned)__builtin_ctzll(here.left);
            rows[count] = here.row + part_row(part);
            cols[count] = here.col + part_col(part);
        }
        at->left = here.left;
    }
    memset(depths, walk->box.depth, count);
    return count;
}

static size_t fill_compact(block_walk *walk, size_t room, uint64_t *rows, uint64_t *cols,
                           uint8_t *depths)
{
    size_t count = 0;
    for (block *at; count < room && (at = block_walk_next(walk, false)); count++) {
        /* Four or sixteen whole parts are one cell, if they start at a multiple of that many. */
        const unsigned part = (unsigned)__builtin_ctzll(at->left);
        const uint64_t missing = ~at->whole >> part;
        const unsigned joins = (unsigned)((part % 4 | (missing & 0xf)) == 0) +
                               (unsigned)((part % 16 | (missing & 0xffff)) == 0);
        const unsigned levels = BLOCK_LEVELS * walk->current;
        at->left ^= last_index(1U << 2 * joins) << part;
        rows[count] = ((at->row >> levels) + part_row(part)) >> joins;
        cols[count] = ((at->col >> levels) + part_col(part)) >> joins;
        depths[count] = (uint8_t)(walk->box.depth - levels - joins);
    }
    return count;
}

size_t box_cover_fill(box_cover *self, size_t room, uint64_t *rows, uint64_t *cols, uint8_t *depths)
{
    if (!self->uses_twin)
        return (self->compact ? fill_compact : fill_cells)(&self->walk, room, rows, cols, depths);
    size_t count = 0;
    for (qb_cell cell; count < room && qb_cover_next(&self->twin, &cell); count++) {
        rows[count] = cell.row;
        cols[count] = cell.col;
        depths[count] = cell.depth;
    }
    return count;
}

void box_ranges_begin(box_ranges *self, qb_box box, uint64_t max_ranges)
{
    self->uses_twin = !block_walk_takes(box);
    if (!self->uses_twin) {
        self->total = count_runs(box);
        self->uses_twin = max_ranges != 0 && self->total > max_ranges;
    }
    if (self->uses_twin) {
        qb_ranges_begin(&self->twin, box, max_ranges);
        self->total = self->twin.total;
    } else {
        block_walk_begin(&self->walk, box);
    }
}

/* A stretch of whole parts lengthens the last run if it follows on from it. So with no room left
 * the walk still goes on, until it meets a stretch that does not. */
static size_t fill_runs(block_walk *walk, size_t room, qb_index *firsts, qb_index *lasts)
{
    size_t count = 0;
    uint64_t last = 0;
    for (block *at; (at = block_walk_next(walk, false));) {
        const unsigned shift = 2 * BLOCK_LEVELS * walk->current;
        const uint64_t whole = at->whole;
        uint64_t left = at->left;
        for (uint64_t lowest; (lowest = left & -left) & whole;) {
            const uint64_t first = at->index + ((uint64_t)__builtin_ctzll(lowest) << shift);
            if (count == 0 || first != last + 1) {
                if (count == room) {
                    at->left = left;
                    return count;
                }
                firsts[count++] = (qb_index){.low = first};
            }
            /* The carry of this sum runs through the stretch and clears it. */
            const uint64_t stretch = whole & ~(whole + lowest);
            last = at->index + ((uint64_t)bit_length(stretch) << shift) - 1;
            lasts[count - 1] = (qb_index){.low = last};
            left ^= stretch;
        }
        at->left = left;
    }
    return count;
}

size_t box_ranges_fill(box_ranges *self, size_t room, qb_index *firsts, qb_index *lasts)
{
    if (!self->uses_twin)
        return fill_runs(&self->walk, room, firsts, lasts);
    size_t count = 0;
    while (count < room && qb_ranges_next(&self->twin, &firsts[count], &lasts[count]))
        count++;
    return count;
}
