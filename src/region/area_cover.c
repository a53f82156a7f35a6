#include "region/area_cover.h"

#include "text/memory.h"

#include <stdlib.h>

void area_cover_free(area_cover *self)
{
    shape_walk_free(&self->walk);
}

/* What limited walks are given. They earn more with each gap that is wanted between ranges. */
enum { LEAST_WORK = 1 << 23, WORK_FOR_AN_EDGE = 1 << 7, WORK_FOR_A_GAP = 1 << 15 };

bool area_limit_walks(area_cover *self, area what, bool is_counting, uint64_t most_cells)
{
    self->long_walk =
        what.outline ? shape_walk_excess_length(what.outline, what.depth, is_counting, most_cells)
                     : 0;
    self->walk.is_limited = self->long_walk > 0;
    if (self->walk.is_limited)
        self->walk.work_left = (int64_t)(LEAST_WORK + what.outline->edge_count * WORK_FOR_AN_EDGE);
    return self->walk.is_limited;
}

uint64_t area_unlimit_walks(area_cover *self)
{
    const bool gave_up = self->walk.is_limited && self->walk.work_left < 0;
    self->walk.is_limited = false;
    return gave_up ? self->long_walk : 0;
}

static void read_ahead(area_cover *self)
{
    const area *what = &self->area;
    self->has_ahead = what->outline ? shape_walk_next(&self->walk, &self->ahead)
                                    : cell_set_next_run(what->cells, &self->next_piece, what->depth,
                                                        what->rule, &self->ahead);
}

static void begin_at_grain(area_cover *self, area what, unsigned grain)
{
    self->area = what;
    self->next_piece = 0;
    self->has_current = false;
    self->narrowest_gap = 0;
    self->narrowest_left = 0;
    if (what.outline)
        shape_walk_begin(&self->walk, what.outline, what.depth, what.rule, grain);
    read_ahead(self);
}

void area_cover_begin(area_cover *self, area what)
{
    begin_at_grain(self, what, what.depth);
}

bool area_cover_next_range(area_cover *self, index_run *range)
{
    if (!self->has_ahead)
        return false;
    *range = self->ahead;
    for (read_ahead(self); self->has_ahead; read_ahead(self)) {
        const uint128 gap =
            self->ahead.first > range->last ? self->ahead.first - range->last - 1 : 0;
        if (gap > self->narrowest_gap)
            break;
        if (gap == self->narrowest_gap && self->narrowest_left > 0) {
            self->narrowest_left--;
            break;
        }
        range->last = self->ahead.last;
    }
    return true;
}

static bool has_more(area_cover *self)
{
    self->has_current = self->has_current || area_cover_next_range(self, &self->current);
    return self->has_current;
}

/* Moves past one cell more than `skipped`, a count that then always fits. */
static void take_from_current(area_cover *self, uint128 skipped)
{
    self->has_current = self->current.last - self->current.first > skipped;
    self->current.first += skipped + 1;
}

/* Bits 0, 2, 4 and 6 of each byte, side by side. */
#define EVEN_BITS_4(n) (n), (n) + 1, (n), (n) + 1
#define EVEN_BITS_16(n) EVEN_BITS_4(n), EVEN_BITS_4((n) + 2), EVEN_BITS_4(n), EVEN_BITS_4((n) + 2)
#define EVEN_BITS_64(n)                                                                            \
    EVEN_BITS_16(n), EVEN_BITS_16((n) + 4), EVEN_BITS_16(n), EVEN_BITS_16((n) + 4)
static const uint8_t even_bits_of_byte[256] = {EVEN_BITS_64(0), EVEN_BITS_64(8), EVEN_BITS_64(0),
                                               EVEN_BITS_64(8)};

/* Within a block of 256 indexes, only the last four bits of the row and column change. */
size_t area_cover_next_cells(area_cover *self, cell_columns *cells, size_t count)
{
    const size_t start = count;
    while (count < BATCH_ROWS && has_more(self)) {
        const uint128 first = self->current.first, left = self->current.last - first;
        const size_t offset = (size_t)(first % 256),
                     room = smaller(256 - offset, BATCH_ROWS - count);
        const size_t taken = left < room ? (size_t)left + 1 : room;
        const qb_cell block = cell_of_index(first - offset, self->area.depth);
        for (size_t i = 0; i < taken; i++) {
            cells->row[count + i] = block.row | even_bits_of_byte[(offset + i) / 2];
            cells->col[count + i] = block.col | even_bits_of_byte[offset + i];
        }
        count += taken;
        take_from_current(self, taken - 1);
    }
    memset(cells->depth + start, (int)self->area.depth, count - start);
    return count;
}

/* The largest cell that starts the current run. */
static qb_cell take_largest_cell(area_cover *self)
{
    const index_run run = self->current;
    unsigned levels = 0;
    while (levels < self->area.depth && (run.first & last_curve_index(levels + 1)) == 0 &&
           run.last - run.first >= last_curve_index(levels + 1))
        levels++;
    take_from_current(self, last_curve_index(levels));
    return cell_of_index(index_above(run.first, levels), self->area.depth - levels);
}

size_t area_cover_next_compact(area_cover *self, cell_columns *cells, size_t count)
{
    while (count < BATCH_ROWS && has_more(self))
        cell_put(cells, count++, take_largest_cell(self));
    return count;
}

cover_size area_size(area_cover *self, area what)
{
    if (what.outline)
        return (cover_size){
            shape_walk_count(&self->walk, what.outline, what.depth, what.rule, UINT128_MAX), false};
    cover_size size = {0};
    area_cover_begin(self, what);
    for (index_run run; area_cover_next_range(self, &run);) {
        size.count += run.last - run.first + 1;
        size.wrapped = size.count == 0;
    }
    return size;
}

uint64_t area_count(area_cover *self, area what, bool compact, uint64_t limit)
{
    cover_size size = {0};
    if (compact) {
        for (area_cover_begin(self, what); size.count <= limit && has_more(self); size.count++)
            take_largest_cell(self);
    } else if (what.outline) {
        size.count = shape_walk_count(&self->walk, what.outline, what.depth, what.rule, limit);
    } else {
        size = area_size(self, what);
    }
    return size.wrapped || size.count > limit ? UINT64_MAX : (uint64_t)size.count;
}

static uint128 cells_in_bounds(qb_bounds bounds, unsigned depth)
{
    qb_cell first = {0}, last = {0};
    qb_cell_from_point(bounds.west, bounds.north, depth, &first);
    qb_cell_from_point(bounds.east, bounds.south, depth, &last);
    return (uint128)(last.row - first.row + 1) * (last.col - first.col + 1);
}

/* Under any rule, a cell of the cover lies in a larger one that the area overlaps. */
uint64_t area_count_roughly(area_cover *self, area what, uint64_t limit)
{
    enum { LEVELS_SKIPPED = 5 };
    const uint128 in_bounds =
        what.outline ? cells_in_bounds(what.outline->bounds, what.depth) : UINT128_MAX;
    if (in_bounds <= limit)
        return (uint64_t)in_bounds;
    const unsigned levels = (unsigned)smaller(what.depth, LEVELS_SKIPPED);
    what.depth -= levels;
    what.rule = RULE_OVERLAP;
    const uint64_t count = area_count(self, what, false, limit >> 2 * levels);
    return count == UINT64_MAX ? count : count << 2 * levels;
}

bool area_enclose(area_cover *self, area what, qb_cell *cell)
{
    index_run all;
    begin_at_grain(self, what, 0);
    self->narrowest_gap = UINT128_MAX;
    if (!area_cover_next_range(self, &all))
        return false;
    unsigned levels = 0;
    while (index_above(all.first ^ all.last, levels) != 0)
        levels++;
    *cell = cell_of_index(index_above(all.first, levels), what.depth - levels);
    return true;
}

/* The widest gaps so far, as a heap with the narrowest of them first. */
typedef struct {
    uint128 *widths;
    size_t count;
} gap_heap;

static void keep_if_wide(gap_heap *heap, uint128 width, uint64_t most)
{
    size_t place = 0;
    if (heap->count < most) {
        heap->widths = grow_by_one(heap->widths, heap->count, sizeof *heap->widths);
        for (place = heap->count++; place > 0 && heap->widths[(place - 1) / 2] > width;
             place = (place - 1) / 2)
            heap->widths[place] = heap->widths[(place - 1) / 2];
    } else if (width > heap->widths[0]) {
        for (size_t child; (child = 2 * place + 1) < heap->count; place = child) {
            child += child + 1 < heap->count && heap->widths[child + 1] < heap->widths[child];
            if (heap->widths[child] >= width)
                break;
            heap->widths[place] = heap->widths[child];
        }
    } else {
        return;
    }
    heap->widths[place] = width;
}

/* The best n ranges leave the n - 1 widest gaps open. A walk at a coarse grain sees every gap that
 * is as wide as one of its cells, so it is enough if it finds n - 1 of those. */
static uint64_t begin_joined_ranges(area_cover *self, area what, uint64_t most_gaps)
{
    enum { GRAIN_STEP = 3 };
    gap_heap heap = {0};
    unsigned grain = what.outline ? what.depth % GRAIN_STEP : what.depth;
    for (;; grain += GRAIN_STEP) {
        heap.count = 0;
        begin_at_grain(self, what, grain);
        for (index_run run; area_cover_next_range(self, &run) && self->has_ahead;) {
            if (heap.count < most_gaps && self->walk.work_left >= 0)
                self->walk.work_left += WORK_FOR_A_GAP;
            if (most_gaps > 0)
                keep_if_wide(&heap, self->ahead.first - run.last - 1, most_gaps);
        }
        if (grain == what.depth || most_gaps == 0 ||
            (heap.count == most_gaps && heap.widths[0] >= last_curve_index(what.depth - grain)))
            break;
    }
    begin_at_grain(self, what, grain);
    self->narrowest_gap = heap.count > 0 ? heap.widths[0] : UINT128_MAX;
    for (size_t i = 0; i < heap.count; i++)
        self->narrowest_left += heap.widths[i] == heap.widths[0];
    free(heap.widths);
    return heap.count + self->has_ahead;
}

uint64_t area_ranges_begin(area_cover *self, area what, uint64_t max_ranges, uint64_t limit)
{
    if (max_ranges != 0 && max_ranges <= limit)
        return begin_joined_ranges(self, what, max_ranges - 1);
    uint64_t count = 0;
    area_cover_begin(self, what);
    for (index_run run; area_cover_next_range(self, &run);)
        if (count++ == limit)
            return UINT64_MAX;
    area_cover_begin(self, what);
    return count;
}
