#include "region/shape_walk.h"

#include "core/cell.h"
#include "core/mercator.h"

#include <stdlib.h>

enum { NORTH_QUARTERS = 3, WEST_QUARTERS = 5 };

void shape_walk_free(shape_walk *self)
{
    free(self->lists.words);
    self->lists = (edge_lists){0};
}

/* A latitude costs more than all else that is done for a cell, and neighbours share theirs. */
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

/* The smallest cell that owns both corners of the bounds. */
static qb_cell cell_around(qb_bounds bounds, unsigned depth)
{
    qb_cell first = {0}, last = {0};
    qb_cell_from_point(bounds.west, bounds.north, depth, &first);
    qb_cell_from_point(bounds.east, bounds.south, depth, &last);
    return cell_ancestor(first,
                         depth - bit_length((first.row ^ last.row) | (first.col ^ last.col)));
}

/* The bottom frame has the cell to start from as its only quarter. */
void shape_walk_begin(shape_walk *self, const outline *edges, unsigned depth, cover_rule rule,
                      unsigned grain)
{
    const qb_cell start = cell_around(edges->bounds, depth);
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

/* For a cell that has edges. Above the cover's depth, they may yet lie beyond the top or bottom of
 * the map, or along it, and would then be followed cell by cell for nothing. */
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

bool shape_walk_next(shape_walk *self, index_run *run)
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

/* In sides of the map. Unless it `is_exact`, heights are stretched as much as they are anywhere. */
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

uint64_t shape_walk_excess_length(const outline *edges, unsigned depth, bool is_counting,
                                  uint64_t limit)
{
    if (2 * (double)edges->edge_count * side_of(depth) <= (double)limit ||
        length_of(edges, is_counting, false) * side_of(depth) <= (double)limit)
        return 0;
    const double cells = ceil(length_of(edges, is_counting, true) * side_of(depth));
    return cells > (double)limit ? (uint64_t)cells : 0;
}

uint128 shape_walk_count(shape_walk *self, const outline *edges, unsigned depth, cover_rule rule,
                         uint128 limit)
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
