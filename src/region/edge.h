/* Exact tests of a straight edge against points and boxes.
 *
 * All of them come down to which side of an edge's line a point is on. That is worked out in
 * doubles, and again in wide integers if rounding could have changed the sign.
 *
 * To count crossings, a point stands for one a hair to its east and a far smaller hair to its
 * south. That one is on no edge, so there are no special cases, and for a cell's north-west corner
 * it is inside the cell. */
#ifndef REGION_EDGE_H
#define REGION_EDGE_H

#include "quadbatch.h"

#include <math.h>

typedef struct {
    double x, y; /* longitude and latitude */
} lon_lat;

typedef enum {
    EDGE_OF_LINE,      /* or a point, which has no length */
    EDGE_OF_RING,      /* of a polygon with area */
    EDGE_OF_FLAT_RING, /* of one without */
} edge_kind;

/* From west to east, or else from south to north. An end past the 180th meridian may have been
 * rounded when it was moved round the world; the true width is end.x - start.x + width_error. */
typedef struct {
    lon_lat start, end;
    double width_error;
    uint32_t feature;
    edge_kind kind;
} edge;

/* For the difference of two products of widths and heights. The margin is several times what
 * rounding, width_error and underflow can add up to. */
static inline double rounding_margin(double sum_of_sizes)
{
    return 1e-14 * sum_of_sizes + 1e-290;
}

static inline bool sign_is_sure(double left, double right)
{
    return fabs(left - right) > rounding_margin(fabs(left) + fabs(right));
}

int edge_side_exactly(const edge *self, lon_lat point);

/* 1 if the point is to the left of the edge's line, -1 if to the right, and 0 if on it. */
static inline int edge_side(const edge *self, lon_lat point)
{
    const double left = (self->end.x - self->start.x) * (point.y - self->start.y);
    const double right = (self->end.y - self->start.y) * (point.x - self->start.x);
    if (sign_is_sure(left, right))
        return left > right ? 1 : -1;
    return edge_side_exactly(self, point);
}

static inline double edge_south(const edge *self)
{
    return self->start.y < self->end.y ? self->start.y : self->end.y;
}

static inline double edge_north(const edge *self)
{
    return self->start.y > self->end.y ? self->start.y : self->end.y;
}

static inline bool edge_is_slanted(const edge *self)
{
    return self->start.x != self->end.x && self->start.y != self->end.y;
}

static inline bool edge_holds(const edge *self, lon_lat point)
{
    const double south = edge_south(self), north = edge_north(self);
    return (self->start.x <= point.x) & (point.x <= self->end.x) & (south <= point.y) &
               (point.y <= north) &&
           edge_side(self, point) == 0;
}

static inline bool is_interior(lon_lat point, const qb_bounds *box)
{
    return (point.x > box->west) & (point.x < box->east) & (point.y > box->south) &
           (point.y < box->north);
}

static inline bool edge_meets_interior(const edge *self, const qb_bounds *box)
{
    const double south = edge_south(self), north = edge_north(self);
    if (!((self->end.x > box->west) & (self->start.x < box->east) & (north > box->south) &
          (south < box->north)))
        return false;
    if (is_interior(self->start, box) || !edge_is_slanted(self))
        return true;
    const bool rises = self->end.y > self->start.y;
    return edge_side(self, (lon_lat){rises ? box->west : box->east, box->north}) > 0 &&
           edge_side(self, (lon_lat){rises ? box->east : box->west, box->south}) < 0;
}

/* Whether a cell owns a point of the edge. It owns its interior, its west and north edges, and its
 * east or south edge where that is the world's. */
static inline bool edge_meets_owned(const edge *self, const qb_bounds *box)
{
    const bool owns_east = box->east == 180, owns_south = box->south == -90;
    const double south = edge_south(self), north = edge_north(self);
    if (!((self->end.x >= box->west) & (self->start.x <= box->east) & (north >= box->south) &
          (south <= box->north)))
        return false;
    if (is_interior(self->start, box))
        return true;
    if ((self->start.x == box->east && !owns_east) || (north == box->south && !owns_south))
        return false;
    if (!edge_is_slanted(self))
        return true;
    const bool rises = self->end.y > self->start.y;
    const int top = edge_side(self, (lon_lat){rises ? box->west : box->east, box->north});
    if (top <= 0)
        return top == 0 && (rises || owns_east);
    const int bottom = edge_side(self, (lon_lat){rises ? box->east : box->west, box->south});
    return bottom < 0 || (bottom == 0 && owns_south && (!rises || owns_east));
}

static inline bool edge_has_on_its_left(const edge *self, lon_lat point)
{
    const int side = edge_side(self, point);
    return side != 0 ? side > 0 : self->end.y < self->start.y;
}

/* Whether the edge crosses the path that goes north or south from one point and then east or west
 * to the other. */
static inline bool edge_crosses_path(const edge *self, lon_lat from, lon_lat to)
{
    const bool spans_first_leg =
        (from.y != to.y) & (self->start.x <= from.x) & (self->end.x > from.x);
    const bool spans_second_leg =
        (from.x != to.x) & ((self->start.y < to.y) != (self->end.y < to.y));
    if (!(spans_first_leg | spans_second_leg))
        return false;
    const bool at_bend = edge_has_on_its_left(self, (lon_lat){from.x, to.y});
    return (spans_first_leg && edge_has_on_its_left(self, from) != at_bend) !=
           (spans_second_leg && edge_has_on_its_left(self, to) != at_bend);
}

/* The fast twin of that, with no branch. It sets `is_unsure` if a corner of the path is on or near
 * the edge's line, and then its answer means nothing. */
static inline bool edge_surely_crosses_path(const edge *self, lon_lat from, lon_lat to,
                                            bool *is_unsure)
{
    const lon_lat start = self->start, end = self->end;
    const double width = end.x - start.x, height = end.y - start.y;
    const double left_from = width * (from.y - start.y), right_from = height * (from.x - start.x);
    const double left_to = width * (to.y - start.y), right_to = height * (to.x - start.x);
    const bool is_from_sure = sign_is_sure(left_from, right_from);
    const bool is_bend_sure = sign_is_sure(left_to, right_from);
    const bool is_to_sure = sign_is_sure(left_to, right_to);
    const bool at_bend = left_to > right_from;
    *is_unsure |= !(is_from_sure & is_bend_sure & is_to_sure);
    return ((start.x <= from.x) & (end.x > from.x) & ((left_from > right_from) != at_bend)) !=
           (((start.y < to.y) != (end.y < to.y)) & ((left_to > right_to) != at_bend));
}

/* Whether every stretch of these edges inside the box is run along an even number of times, as the
 * cut to a hole or a spike is. By the even-odd rule they then divide nothing. */
bool edges_cancel(const edge *edges, const uint32_t *chosen, size_t count, const qb_bounds *box);

/* What an edge does in each quarter of a cell, all at once.
 *
 * The quarters have nine corners between them. Unless the edge's line passes through one, or nearly
 * does, the side that each is on answers every question, with no branch to mispredict. */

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
