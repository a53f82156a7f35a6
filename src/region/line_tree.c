#include "region/line_tree.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

enum { UNDIVIDED_LINES = 8 };

/* In degrees. A band is widened by this, which is many times what rounding can move a line. */
#define BAND_MARGIN 1e-11

/* A line is extended across the box, and `at` has its latitudes at the west and east sides. A steep
 * one has its longitudes at the south and north sides, so no slope is over 1. */
typedef struct crossing_line {
    double at[2];
    uint32_t edge;
} crossing_line;

typedef struct line_bundle {
    double least[2], most[2]; /* of its lines' `at` */
    uint32_t first_feature;
    uint32_t start, end; /* among the lines; equal if it is divided */
    uint32_t next;       /* the first bundle that is no part of it */
    bool is_steep;
} line_bundle;

static bool edge_is_steep(const edge *self)
{
    return fabs(self->end.y - self->start.y) > self->end.x - self->start.x;
}

static crossing_line cross_box(const edge *edges, uint32_t number, const qb_bounds *box)
{
    const lon_lat from = edges[number].start, to = edges[number].end;
    if (edge_is_steep(&edges[number])) {
        const double slope = (to.x - from.x) / (to.y - from.y);
        return (crossing_line){
            {from.x + slope * (box->south - from.y), from.x + slope * (box->north - from.y)},
            number};
    }
    const double slope = to.x > from.x ? (to.y - from.y) / (to.x - from.x) : 0;
    return (crossing_line){
        {from.y + slope * (box->west - from.x), from.y + slope * (box->east - from.x)}, number};
}

static line_bundle measure_bundle(const line_tree *self, uint32_t start, uint32_t end)
{
    line_bundle made = {.least = {INFINITY, INFINITY},
                        .most = {-INFINITY, -INFINITY},
                        .first_feature = NO_FEATURE,
                        .start = start,
                        .end = end};
    for (const crossing_line *line = self->lines + start; line < self->lines + end; line++) {
        for (unsigned side = 0; side < 2; side++) {
            const double at = line->at[side];
            made.least[side] = at < made.least[side] ? at : made.least[side];
            made.most[side] = at > made.most[side] ? at : made.most[side];
        }
        made.first_feature =
            (uint32_t)smaller(made.first_feature, self->outline->edges[line->edge].feature);
    }
    return made;
}

/* Moves the lines that are below `middle` at one side to the front, and returns their end. */
static uint32_t part_lines(crossing_line *lines, uint32_t start, uint32_t end, unsigned side,
                           double middle)
{
    for (uint32_t i = start; i < end; i++) {
        const crossing_line line = lines[i];
        if (line.at[side] < middle) {
            lines[i] = lines[start];
            lines[start++] = line;
        }
    }
    return start;
}

/* Each call halves the band at its wider end, so they nest fewer than 100 deep. */
static void add_bundle(line_tree *self, uint32_t start, uint32_t end, bool is_steep)
{
    line_bundle made = measure_bundle(self, start, end);
    const size_t place = self->bundle_count++;
    self->bundles = grow_by_one(self->bundles, place, sizeof *self->bundles);
    const unsigned side = made.most[1] - made.least[1] > made.most[0] - made.least[0];
    if (end - start > UNDIVIDED_LINES && made.most[side] - made.least[side] > BAND_MARGIN) {
        const uint32_t middle =
            part_lines(self->lines, start, end, side, (made.least[side] + made.most[side]) / 2);
        add_bundle(self, start, middle, is_steep);
        add_bundle(self, middle, end, is_steep);
        made.end = start;
    }
    made.next = (uint32_t)self->bundle_count;
    made.is_steep = is_steep;
    self->bundles[place] = made;
}

line_tree line_tree_make(const outline *edges, const uint32_t *numbers, size_t count, qb_bounds box)
{
    line_tree self = {.outline = edges, .box = box, .lines = allocate(count, sizeof *self.lines)};
    uint32_t shallow_end = 0, steep_start = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        self.lines[edge_is_steep(&edges->edges[numbers[i]]) ? --steep_start : shallow_end++] =
            cross_box(edges->edges, numbers[i], &box);
    add_bundle(&self, 0, shallow_end, false);
    add_bundle(&self, steep_start, (uint32_t)count, true);
    return self;
}

void line_tree_free(line_tree *self)
{
    free(self->lines);
    free(self->bundles);
}

/* A place in the terms of `at`: how far across the box it starts and ends, from 0 to 1, and the
 * values that it spans. */
typedef struct {
    double across[2], least, most;
} band_probe;

static double value_across(const double at[2], double across)
{
    return at[0] + (at[1] - at[0]) * across;
}

static bool band_misses(const double least[2], const double most[2], const band_probe *probe)
{
    return (value_across(least, probe->across[0]) > probe->most &&
            value_across(least, probe->across[1]) > probe->most) ||
           (value_across(most, probe->across[0]) < probe->least &&
            value_across(most, probe->across[1]) < probe->least);
}

static bool edge_meets_place(const edge *self, const qb_bounds *place)
{
    return place->west == place->east ? edge_holds(self, (lon_lat){place->west, place->north})
                                      : edge_meets_owned(self, place);
}

uint32_t line_tree_first_meeting(const line_tree *self, const qb_bounds *place, uint32_t first)
{
    const qb_bounds box = self->box;
    const double width = box.east - box.west, height = box.north - box.south;
    const band_probe probes[2] = {
        {{(place->west - box.west) / width, (place->east - box.west) / width},
         place->south - BAND_MARGIN,
         place->north + BAND_MARGIN},
        {{(place->south - box.south) / height, (place->north - box.south) / height},
         place->west - BAND_MARGIN,
         place->east + BAND_MARGIN}};
    for (size_t next = 0; next < self->bundle_count;) {
        const line_bundle *bundle = &self->bundles[next++];
        const band_probe *probe = &probes[bundle->is_steep];
        if (bundle->first_feature >= first || band_misses(bundle->least, bundle->most, probe)) {
            next = bundle->next;
            continue;
        }
        for (uint32_t i = bundle->start; i < bundle->end; i++) {
            const crossing_line *line = &self->lines[i];
            const edge *each = &self->outline->edges[line->edge];
            if (!band_misses(line->at, line->at, probe) && each->feature < first &&
                edge_meets_place(each, place))
                first = each->feature;
        }
    }
    return first;
}
