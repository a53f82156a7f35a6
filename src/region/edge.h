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

/* Whether every stretch of these edges inside the box is run along an even number of times, as the
 * cut to a hole or a spike is. By the even-odd rule they then divide nothing. */
bool edges_cancel(const edge *edges, const uint32_t *chosen, size_t count, const qb_bounds *box);

#endif
