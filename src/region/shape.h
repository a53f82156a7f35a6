/* Points, lines and polygons in WGS 84 degrees.
 *
 * A shape is a list of paths, each a run of its points. A reader adds them as they are written,
 * and shape_normalize then checks them and puts them on the map. A zeroed shape is empty, and one
 * that is cleared keeps its memory. */
#ifndef REGION_SHAPE_H
#define REGION_SHAPE_H

#include "quadbatch.h"
#include "text/problem.h"

/* In a normalized shape, lon is within ±180. A path that goes on past the 180th meridian counts its
 * crossings in `turns`, since adding 360 would round the longitude. */
typedef struct {
    double lon, lat;
    int32_t turns;
} shape_point;

typedef enum {
    PATH_POINTS, /* not joined to each other */
    PATH_LINE,
    PATH_FIRST_RING, /* starts a polygon. Once normalized, a ring ends with its first point */
    PATH_OTHER_RING, /* of the same polygon, by the even-odd rule */
} path_kind;

typedef struct {
    size_t first, count; /* of the shape's points */
    path_kind kind;
    uint32_t feature; /* which of a region's features it is part of */
} shape_path;

typedef struct {
    shape_point *points;
    shape_path *paths;
    size_t point_count, path_count, point_capacity, path_capacity;
} shape;

/* With neither `wrap` nor `long_way`, an edge that could go either way is refused. */
typedef struct {
    bool wrap;     /* an edge goes the short way round */
    bool long_way; /* an edge goes as it is written */
    bool snap;     /* see shape_snap */
} shape_options;

void shape_clear(shape *self);
void shape_free(shape *self);

/* A point joins the last path. Every path must get at least one. */
void shape_add_path(shape *self, path_kind kind);
void shape_add_point(shape *self, double lon, double lat);

/* Adds a normalized shape's paths, as one feature. */
void shape_append(shape *self, const shape *other, uint32_t feature);

/* Adds the normalized polygon of bounds that are in range. West above east crosses the 180th
 * meridian. */
void shape_add_box(shape *self, qb_bounds bounds);

/* With unrolled longitudes, so that west is never above east. */
qb_bounds path_bounds(const shape *whole, const shape_path *path);

/* Applies the limits and the options. The problem says which point is wrong, and has no place. */
bool shape_normalize(shape *self, shape_options options, problem *why);

/* Snaps the corners of a normalized shape's lines and rings, but not its lone points. Returns
 * whether any moved. */
bool shape_snap(shape *self);

/* The limit, if the value is past it by 10^-6 or less, and otherwise the value. */
double degrees_within(double value, double limit);

/* The edge of a cell, at any depth, if one is within 10^-11, and otherwise the value. */
double snap_longitude(double lon);
double snap_latitude(double lat);

/* The centre of its area, or with no area of its length, or else of its points, in plain degrees.
 * The shape is normalized and not empty. A ring that crosses itself can put it off the globe. */
shape_point shape_centroid(const shape *self);

static inline bool path_is_ring(const shape_path *path)
{
    return path->kind >= PATH_FIRST_RING;
}

static inline bool path_is_closed(const shape *self, const shape_path *path)
{
    const shape_point *first = self->points + path->first, *last = first + path->count - 1;
    return first->lon == last->lon && first->lat == last->lat;
}

static inline bool shape_is_empty(const shape *self)
{
    return self->point_count == 0;
}

static inline bool shape_is_point(const shape *self)
{
    return self->point_count == 1;
}

/* The longitude on a map that repeats east and west, on which every edge is straight. */
static inline double shape_point_unrolled(shape_point point)
{
    return point.lon + 360.0 * point.turns;
}

#endif
