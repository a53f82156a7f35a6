/* What an edge does in each quarter of a cell, all at once.
 *
 * The quarters have nine corners between them. Unless the edge's line passes through one, or nearly
 * does, the side that each is on answers every question, with no branch to mispredict. */
#ifndef REGION_EDGE_QUARTERS_H
#define REGION_EDGE_QUARTERS_H

#include "region/edge.h"

/* Each has a bit for each quarter, in Z order. */
typedef struct {
    unsigned met;
    unsigned crossed; /* on the way from the cell's north-west corner to the quarter's */
} edge_quarters;

/* The lines that bound the quarters, from west to east and from north to south. */
typedef struct {
    double x[3], y[3];
} quarter_lines;

/* The plain twin. A quarter is met in its interior, or else wherever it owns a point. */
static inline edge_quarters edge_quarters_exactly(const edge *self, const quarter_lines *lines,
                                                  bool interior_only)
{
    edge_quarters found = {0, 0};
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        const double *x = lines->x + quarter % 2, *y = lines->y + quarter / 2;
        const qb_bounds box = {.west = x[0], .south = y[1], .east = x[1], .north = y[0]};
        const bool is_met =
            interior_only ? edge_meets_interior(self, &box) : edge_meets_owned(self, &box);
        const bool is_crossed =
            edge_crosses_path(self, (lon_lat){lines->x[0], lines->y[0]}, (lon_lat){x[0], y[0]});
        found.met |= (unsigned)is_met << quarter;
        found.crossed |= (unsigned)is_crossed << quarter;
    }
    return found;
}

static inline bool edge_ends_on_a_line(const edge *self, const quarter_lines *lines)
{
    bool is_on = false;
    for (unsigned i = 0; i < 3; i++)
        is_on |= (self->start.x == lines->x[i]) | (self->end.x == lines->x[i]) |
                 (self->start.y == lines->y[i]) | (self->end.y == lines->y[i]);
    return is_on;
}

static inline edge_quarters edge_quarters_of(const edge *self, const quarter_lines *lines,
                                             bool interior_only)
{
    const double *x = lines->x, *y = lines->y;
    const lon_lat start = self->start, end = self->end;
    double left[3], right[3];
    for (unsigned i = 0; i < 3; i++) {
        left[i] = (end.x - start.x) * (y[i] - start.y);
        right[i] = (end.y - start.y) * (x[i] - start.x);
    }
    /* The middle products lie between the outer ones, so this margin serves for all nine. */
    const double margin =
        rounding_margin(fabs(left[0]) + fabs(left[2]) + fabs(right[0]) + fabs(right[2]));
    double nearest = INFINITY;
    unsigned sides = 0; /* three bits for each row of corners */
#pragma GCC unroll 9
    for (unsigned corner = 0; corner < 9; corner++) {
        const double side = left[corner / 3] - right[corner % 3];
        nearest = nearest < fabs(side) ? nearest : fabs(side);
        sides |= (unsigned)(signbit(side) != 0) << corner;
    }
    if (nearest <= margin || (!interior_only && edge_ends_on_a_line(self, lines)))
        return edge_quarters_exactly(self, lines, interior_only);

    /* Whether the line passes between a corner and the next to its east, or to its south. */
    const unsigned across = sides ^ sides >> 1, down = sides ^ sides >> 3;
    const unsigned passed = across | down | across >> 3;
    const double south = edge_south(self), north = edge_north(self);
    const unsigned columns =
        5U * ((end.x > x[0]) & (start.x < x[1])) | 10U * ((end.x > x[1]) & (start.x < x[2]));
    const unsigned rows =
        3U * ((north > y[1]) & (south < y[0])) | 12U * ((north > y[2]) & (south < y[1]));
    const unsigned on_top = across & (south < y[0]) & (north >= y[0]);
    const unsigned on_west = down & (start.x <= x[0]) & (end.x > x[0]);
    const unsigned on_middle = across >> 3 & (south < y[1]) & (north >= y[1]);
    return (edge_quarters){((passed & 3) | (passed >> 1 & 12)) & columns & rows,
                           on_top << 1 | on_west << 2 | (on_west ^ on_middle) << 3};
}

/* The quarter that has all of the edge in its interior, or 4. */
static inline unsigned edge_only_quarter(const edge *self, const quarter_lines *lines)
{
    const unsigned col = self->start.x > lines->x[1], row = self->start.y < lines->y[1];
    const double south = edge_south(self), north = edge_north(self);
    const bool is_within = (self->start.x > lines->x[col]) & (self->end.x < lines->x[col + 1]) &
                           (north < lines->y[row]) & (south > lines->y[row + 1]);
    return is_within ? 2 * row + col : 4;
}

#endif
