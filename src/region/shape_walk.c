#include "region/shape_walk.h"

#include "core/cell.h"

#include <stdlib.h>

enum { ALL_QUARTERS = 15, NORTH_QUARTERS = 3, WEST_QUARTERS = 5 };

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

void shape_walk_begin(shape_walk *self, const outline *edges, unsigned depth, cover_rule rule,
                      unsigned grain)
{
    const qb_cell start = cell_around(edges->bounds, depth);
    self->outline = edges;
    self->depth = depth;
    self->grain = grain;
    self->rule = rule;
    self->is_counting = false;
    self->frames[0] = (walk_frame){.cell = start, .reach = cell_reach(start), .quarters_left = 1};
    self->height = 1;
}

static edge_list list_of(const shape_walk *self, const walk_frame *frame)
{
    if (frame == self->frames)
        return outline_list(self->outline);
    return (edge_list){self->lists.words + frame->list_start, self->lists.words + frame->list_end,
                       (lon_lat){frame->reach.west, frame->reach.north}};
}

/* Where every edge runs straight across a cell one way, its two halves have as many cells each. A
 * rectangle is then counted at any depth without following its sides. */
static void skip_like_halves(const shape_walk *self, walk_frame *frame)
{
    const edge_list list = list_of(self, frame);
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
    frame->quarters_left = all_vertical ? NORTH_QUARTERS : WEST_QUARTERS;
    frame->doublings++;
}

/* Tells whether the whole cell is taken. One that may be partly taken goes on the stack. */
static bool visit(shape_walk *self, qb_cell cell, const qb_bounds *reach)
{
    const walk_frame *parent = &self->frames[self->height - 1];
    if (cell.depth == self->depth) {
        const lon_lat centre =
            self->rule == RULE_CENTER ? centre_of(self, cell, reach) : (lon_lat){0, 0};
        return outline_first_taking(self->outline, list_of(self, parent), reach, centre,
                                    self->rule) != NO_FEATURE;
    }
    /* Otherwise an edge along the top or bottom of the map would be followed cell by cell. */
    if ((reach->north == 90 || reach->south == -90) &&
        outline_first_taking(self->outline, list_of(self, parent), reach, (lon_lat){0, 0},
                             RULE_INSIDE) != NO_FEATURE)
        return true;
    self->lists.size = parent->list_end;
    edge_lists_reserve(&self->lists, parent == self->frames
                                         ? self->outline->all.size
                                         : parent->list_end - parent->list_start);
    if (outline_clip(self->outline, list_of(self, parent), reach, (edges_to_keep)self->rule,
                     &self->lists) != NO_FEATURE)
        return true;
    if (self->lists.size > parent->list_end) {
        walk_frame *frame = &self->frames[self->height++];
        *frame = (walk_frame){cell,
                              *reach,
                              centre_of(self, cell, reach),
                              parent->list_end,
                              self->lists.size,
                              ALL_QUARTERS,
                              parent->doublings};
        if (self->is_counting)
            skip_like_halves(self, frame);
    }
    return false;
}

typedef enum { FOUND_NOTHING, FOUND_WHOLE, FOUND_GRAIN } walk_stop;

/* Goes on to the next cell that is taken whole, or is partly taken and at the grain, until the
 * frame at height `base` has no more. */
static walk_stop advance(shape_walk *self, size_t base, bool backwards, unsigned grain,
                         qb_cell *cell)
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
        const qb_bounds reach =
            is_start ? frame->reach : reach_of_quarter(&frame->reach, frame->centre, quarter);
        const size_t height = self->height;
        *cell = is_start ? frame->cell : cell_quarter(frame->cell, quarter);
        if (visit(self, *cell, &reach))
            return FOUND_WHOLE;
        if (self->height > height && cell->depth >= grain)
            return FOUND_GRAIN;
    }
    return FOUND_NOTHING;
}

/* Searches the top frame from each end, and takes it off the stack. */
static bool find_ends(shape_walk *self, index_run *run)
{
    const size_t base = self->height;
    qb_cell first, last;
    if (advance(self, base, false, self->depth, &first) == FOUND_NOTHING)
        return false;
    self->height = base;
    self->frames[base - 1].quarters_left = ALL_QUARTERS;
    advance(self, base, true, self->depth, &last);
    self->height = base - 1;
    *run = (index_run){run_under(first, self->depth).first, run_under(last, self->depth).last};
    return true;
}

bool shape_walk_next(shape_walk *self, index_run *run)
{
    for (qb_cell cell;;) {
        const walk_stop stop = advance(self, 1, false, self->grain, &cell);
        if (stop == FOUND_WHOLE)
            *run = run_under(cell, self->depth);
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
    for (const edge *each = edges->edges; each < edges->edges + edges->edge_count; each++) {
        if ((each->kind == EDGE_OF_RING && !edge_is_slanted(each)) || each->start.x < -180 ||
            each->end.x > 180)
            continue;
        const double height = fmin(edge_north(each), 85) - fmax(edge_south(each), -85);
        longest = fmax(longest, fmax(each->end.x - each->start.x, height));
    }
    return ldexp(longest / 361, (int)depth);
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
    for (qb_cell cell; count <= limit && advance(self, 1, false, depth, &cell) == FOUND_WHOLE;)
        count +=
            (uint128)1 << (2 * (depth - cell.depth) + self->frames[self->height - 1].doublings);
    return count;
}
