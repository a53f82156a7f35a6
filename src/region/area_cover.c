#include "region/area_cover.h"

#include "core/mercator.h"
#include "text/memory.h"

#include <stdlib.h>

enum { NORTH_QUARTERS = 3, WEST_QUARTERS = 5 };

/* Latitudes are remembered, as one costs more than all else that is done for a cell, and the cells
 * of a row share it. */
static lon_lat centre_of(shape_walk *self, qb_cell cell, const qb_bounds *reach)
{
    const uint64_t row = UINT64_C(1) << cell.depth | cell.row;
    const size_t slot = (cell.row + 97U * cell.depth) % REMEMBERED_LATITUDES;
    if (self->centres[slot].row != row) {
        double longitude;
        self->centres[slot].row = row;
        qb_cell_to_point(cell, &longitude, &self->centres[slot].latitude);
    }
    return (lon_lat){(reach->west + reach->east) / 2, self->centres[slot].latitude};
}

/* A cell at depth `grain` that is partly covered gives one run, from its first covered cell to its
 * last. So with `depth` for the grain the runs are exact, and a lesser one is quicker.
 *
 * The bottom frame has the cell to start from as its only quarter. */
static void shape_walk_begin(shape_walk *self, const outline *edges, unsigned depth,
                             cover_rule rule, unsigned grain)
{
    const qb_cell start = cell_around_box(outline_box(edges, depth));
    walk_frame *bottom = self->frames;
    self->outline = edges;
    self->depth = depth;
    self->grain = grain;
    self->rule = rule;
    self->is_counting = false;
    self->height = 1;
    self->lists.size = 0;
    edge_lists_reserve(&self->lists, edges->all.size);
    *bottom = (walk_frame){.cell = start,
                           .reach = cell_reach(start),
                           .index = (uint64_t)interleave(start.row, start.col)};
    bottom->quarters[0].whole =
        outline_clip(edges, outline_list(edges), &bottom->reach, (edges_to_keep)rule, &self->lists);
    bottom->quarters[0].end = bottom->lists_end = self->lists.size;
    bottom->quarters_left = bottom->quarters[0].whole != NO_FEATURE || self->lists.size > 0;
}

static edge_list list_of(const shape_walk *self, const clipped_list *found, const qb_bounds *reach)
{
    return (edge_list){self->lists.words + found->start, self->lists.words + found->end,
                       (lon_lat){reach->west, reach->north}};
}

/* Where every edge runs straight across a cell one way, its two halves have as many cells each. A
 * rectangle is then counted at any depth without following its sides. */
static void skip_like_halves(const shape_walk *self, edge_list list, walk_frame *frame)
{
    const qb_bounds *reach = &frame->reach;
    bool all_vertical = true, all_horizontal = true;
    for (const uint32_t *word = list.start, *header = word; word < list.end; word++) {
        if (word == header) {
            header += *header / 2 + 1;
            continue;
        }
        const edge *each = &self->outline->edges[*word];
        all_vertical &= each->start.x == each->end.x && each->start.y <= reach->south &&
                        each->end.y >= reach->north;
        all_horizontal &= each->start.y == each->end.y && each->start.x <= reach->west &&
                          each->end.x >= reach->east;
        if (!all_vertical && !all_horizontal)
            return;
    }
    frame->quarters_left &= all_vertical ? NORTH_QUARTERS : WEST_QUARTERS;
    frame->doublings++;
}

/* Puts a cell that has edges on the stack. */
static void descend(shape_walk *self, const clipped_list *found, qb_cell cell, uint64_t index,
                    const qb_bounds *reach)
{
    walk_frame *frame = &self->frames[self->height++];
    self->lists.size = frame[-1].lists_end;
    edge_lists_reserve(&self->lists, 4 * (found->end - found->start));
    const edge_list list = list_of(self, found, reach);
    frame->cell = cell;
    frame->index = index;
    frame->reach = *reach;
    frame->centre = centre_of(self, cell, reach);
    frame->doublings = frame[-1].doublings;
    outline_split(self->outline, list, reach, frame->centre, (edges_to_keep)self->rule,
                  &self->lists, frame->quarters);
    frame->lists_end = self->lists.size;
    unsigned met = 0;
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        const clipped_list *each = &frame->quarters[quarter];
        met |= (unsigned)((each->whole != NO_FEATURE) | (each->end > each->start)) << quarter;
    }
    frame->quarters_met = frame->quarters_left = met;
    if (self->is_counting)
        skip_like_halves(self, list, frame);
}

/* Whether the cover takes all of a cell that has edges. Above the cover's depth, that happens only
 * if the edges lie along or beyond the top or bottom of the map. Testing for it saves following
 * them cell by cell. */
static bool is_taken_whole(shape_walk *self, const clipped_list *found, qb_cell cell,
                           const qb_bounds *reach)
{
    const bool is_deepest = cell.depth == self->depth;
    if (!is_deepest && reach->north != 90 && reach->south != -90)
        return false;
    const cover_rule rule = is_deepest ? self->rule : RULE_INSIDE;
    const lon_lat centre = rule == RULE_CENTER ? centre_of(self, cell, reach) : (lon_lat){0, 0};
    return outline_first_taking(self->outline, list_of(self, found, reach), reach, centre, rule) !=
           NO_FEATURE;
}

typedef enum { FOUND_NOTHING, FOUND_WHOLE, FOUND_GRAIN } walk_stop;

/* A cell's own index, and how far it is above the cover's depth. */
typedef struct {
    uint64_t index;
    unsigned levels;
} walk_place;

/* Goes on to the next cell that is taken whole, or is partly taken and at the grain, until the
 * frame at height `base` has no more. */
static inline walk_stop advance(shape_walk *self, size_t base, bool backwards, unsigned grain,
                                walk_place *place)
{
    while (self->height >= base) {
        walk_frame *frame = &self->frames[self->height - 1];
        if (frame->quarters_left == 0) {
            self->height--;
            continue;
        }
        const unsigned quarter = backwards ? bit_length(frame->quarters_left) - 1
                                           : (unsigned)__builtin_ctz(frame->quarters_left);
        frame->quarters_left ^= 1U << quarter;
        const bool is_start = frame == self->frames;
        const clipped_list *found = &frame->quarters[quarter];
        *place = (walk_place){is_start ? frame->index : 4 * frame->index + quarter,
                              self->depth - frame->cell.depth - !is_start};
        if ((found->whole != NO_FEATURE) | ((place->levels == 0) & (self->rule == RULE_OVERLAP)))
            return FOUND_WHOLE;
        const qb_cell cell = is_start ? frame->cell : cell_quarter(frame->cell, quarter);
        const qb_bounds reach =
            is_start ? frame->reach : reach_of_quarter(&frame->reach, frame->centre, quarter);
        if (is_taken_whole(self, found, cell, &reach))
            return FOUND_WHOLE;
        if (place->levels == 0)
            continue;
        if (self->is_limited &&
            (self->work_left -= WORK_OF_A_SPLIT + (int64_t)(found->end - found->start)) < 0) {
            self->height = 0;
            break;
        }
        descend(self, found, cell, place->index, &reach);
        if (cell.depth >= grain)
            return FOUND_GRAIN;
    }
    return FOUND_NOTHING;
}

static index_run run_of(walk_place place)
{
    const uint128 first = (uint128)place.index << 2 * place.levels;
    return (index_run){first, first | last_index(2 * place.levels)};
}

/* Searches the top frame from each end, and takes it off the stack. */
static bool find_ends(shape_walk *self, index_run *run)
{
    const size_t base = self->height;
    walk_place first, last;
    if (advance(self, base, false, self->depth, &first) == FOUND_NOTHING)
        return false;
    self->height = base;
    self->frames[base - 1].quarters_left = self->frames[base - 1].quarters_met;
    last = first;
    advance(self, base, true, self->depth, &last);
    self->height = base - 1;
    *run = (index_run){run_of(first).first, run_of(last).last};
    return true;
}

/* Runs ascend, and may touch. */
static bool shape_walk_next(shape_walk *self, index_run *run)
{
    for (walk_place place;;) {
        const walk_stop stop = advance(self, 1, false, self->grain, &place);
        if (stop == FOUND_WHOLE)
            *run = run_of(place);
        if (stop != FOUND_GRAIN)
            return stop == FOUND_WHOLE;
        if (find_ends(self, run))
            return true;
    }
}

/* An edge is in at least one cell for each cell's width that it goes, either way, as no cell is
 * higher than it is wide. A ring's straight edges may run between cells, and so be in none. */
static double fewest_overlapped(const outline *edges, unsigned depth)
{
    double longest = 0;
    for (size_t i = 0; i < edges->edge_count; i++) {
        const edge *each = &edges->edges[i];
        if ((each->kind == EDGE_OF_RING && !edge_is_slanted(each)) || each->start.x < -180 ||
            each->end.x > 180)
            continue;
        const double height = fmin(edge_north(each), 85) - fmax(edge_south(each), -85);
        longest = fmax(longest, fmax(each->end.x - each->start.x, height));
    }
    return ldexp(longest / 361, (int)depth);
}

/* The length that a walk follows, in sides of the map. Unless it `is_exact`, heights are stretched
 * as much as they are anywhere. A count does not follow the edges that run along a row or a column.
 */
static double length_of(const outline *edges, bool is_counting, bool is_exact)
{
    const double most_stretch = 11.6, top = 85.06;
    double length = 0;
    for (const edge *each = edges->edges; each < edges->edges + edges->edge_count; each++) {
        if (is_counting && !edge_is_slanted(each))
            continue;
        length += (each->end.x - each->start.x) / 360;
        length += is_exact ? fabs(share_above(fmax(fmin(each->start.y, top), -top)) -
                                  share_above(fmax(fmin(each->end.y, top), -top)))
                           : fabs(each->end.y - each->start.y) * (most_stretch / 360);
    }
    return length;
}

/* The number of cells in the cover, or some number above the limit. The walk must be begun again
 * afterwards. */
static uint128 shape_walk_count(shape_walk *self, const outline *edges, unsigned depth,
                                cover_rule rule, uint128 limit)
{
    if (rule == RULE_OVERLAP && limit < last_index(depth) &&
        fewest_overlapped(edges, depth) > (double)limit)
        return limit + 1;
    shape_walk_begin(self, edges, depth, rule, depth);
    self->is_counting = true;
    uint128 count = 0;
    for (walk_place place; count <= limit && advance(self, 1, false, depth, &place) == FOUND_WHOLE;)
        count += (uint128)1 << (2 * place.levels + self->frames[self->height - 1].doublings);
    return count;
}

void area_cover_free(area_cover *self)
{
    free(self->walk.lists.words);
    self->walk.lists = (edge_lists){0};
}

/* The budget of a limited walk: a fixed part, a part for each edge, and a part for each gap between
 * ranges that max_ranges allows. */
enum { LEAST_WORK = 1 << 23, WORK_FOR_AN_EDGE = 1 << 7, WORK_FOR_A_GAP = 1 << 15 };

/* The first two bounds on the length are quick, and spare most outlines the exact one. */
bool area_limit_walks(area_cover *self, area what, bool is_counting, uint64_t most_cells)
{
    const outline *edges = what.outline;
    const double most = edges ? (double)most_cells / side_of(what.depth) : 0;
    self->walk.is_limited = edges && 2 * (double)edges->edge_count > most &&
                            length_of(edges, is_counting, false) > most &&
                            length_of(edges, is_counting, true) > most;
    if (!self->walk.is_limited)
        return false;
    self->long_walk = (uint64_t)ceil(length_of(edges, is_counting, true) * side_of(what.depth));
    self->walk.work_left = (int64_t)(LEAST_WORK + edges->edge_count * WORK_FOR_AN_EDGE);
    return true;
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

/* Moves past `skipped` + 1 cells. The count itself could be 2^128, which would not fit. */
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

static qb_cell take_largest_cell(area_cover *self)
{
    const qb_cell cell = cell_starting_run(self->current, self->area.depth);
    take_from_current(self, last_curve_index(self->area.depth - cell.depth));
    return cell;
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

/* Under any rule, a cell of the cover lies in a larger one that the area overlaps. */
uint64_t area_count_roughly(area_cover *self, area what, uint64_t limit)
{
    enum { LEVELS_SKIPPED = 5 };
    const uint128 in_bounds =
        what.outline ? box_size(outline_box(what.outline, what.depth)) : UINT128_MAX;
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
    *cell = cell_around_run(all, what.depth);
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
