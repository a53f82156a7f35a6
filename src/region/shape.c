#include "region/shape.h"

#include "core/mercator.h"
#include "text/memory.h"

#include <stdlib.h>

void shape_clear(shape *self)
{
    self->point_count = self->path_count = 0;
}

void shape_free(shape *self)
{
    free(self->points);
    free(self->paths);
    *self = (shape){0};
}

void shape_add_path(shape *self, path_kind kind)
{
    if (self->path_count == self->path_capacity) {
        self->path_capacity = 2 * self->path_capacity + 4;
        self->paths = reallocate(self->paths, self->path_capacity, sizeof *self->paths);
    }
    self->paths[self->path_count++] = (shape_path){.first = self->point_count, .kind = kind};
}

static void add_point(shape *self, shape_point point)
{
    if (self->point_count == self->point_capacity) {
        self->point_capacity = 2 * self->point_capacity + 16;
        self->points = reallocate(self->points, self->point_capacity, sizeof *self->points);
    }
    self->points[self->point_count++] = point;
    self->paths[self->path_count - 1].count++;
}

void shape_add_point(shape *self, double lon, double lat)
{
    add_point(self, (shape_point){lon, lat, 0});
}

void shape_append(shape *self, const shape *other, uint32_t feature)
{
    for (size_t i = 0; i < other->path_count; i++) {
        const shape_path *path = &other->paths[i];
        shape_add_path(self, path->kind);
        self->paths[self->path_count - 1].feature = feature;
        for (size_t j = 0; j < path->count; j++)
            add_point(self, other->points[path->first + j]);
    }
}

void shape_add_box(shape *self, qb_bounds bounds)
{
    const int32_t turns = bounds.west > bounds.east;
    shape_add_path(self, PATH_FIRST_RING);
    add_point(self, (shape_point){bounds.west, bounds.south, 0});
    add_point(self, (shape_point){bounds.east, bounds.south, turns});
    add_point(self, (shape_point){bounds.east, bounds.north, turns});
    add_point(self, (shape_point){bounds.west, bounds.north, 0});
    add_point(self, (shape_point){bounds.west, bounds.south, 0});
}

qb_bounds path_bounds(const shape *whole, const shape_path *path)
{
    qb_bounds bounds = {.west = HUGE_VAL, .south = HUGE_VAL, .east = -HUGE_VAL, .north = -HUGE_VAL};
    for (size_t i = 0; i < path->count; i++) {
        const shape_point at = whole->points[path->first + i];
        const double lon = shape_point_unrolled(at);
        /* With fmin and fmax here, GCC 12 for Arm crashes. */
        bounds.west = lon < bounds.west ? lon : bounds.west;
        bounds.east = lon > bounds.east ? lon : bounds.east;
        bounds.south = at.lat < bounds.south ? at.lat : bounds.south;
        bounds.north = at.lat > bounds.north ? at.lat : bounds.north;
    }
    return bounds;
}

/* Normalizing: checking a shape as it was written, and putting it on the map */

static const double past_limit = 1e-6, snap_distance = 1e-11;

double degrees_within(double value, double limit)
{
    return fabs(value) > limit && fabs(value) <= limit + past_limit ? copysign(limit, value)
                                                                    : value;
}

/* The edges at the greatest depth include those at every other. */
static qb_bounds deepest_bounds(double lon, double lat)
{
    qb_cell cell = {0};
    qb_bounds bounds = {0};
    qb_cell_from_point(lon, lat, QB_MAX_DEGREES_DEPTH, &cell);
    qb_cell_to_bounds(cell, &bounds);
    return bounds;
}

static double snap_to_either(double value, double low, double high)
{
    if (fabs(value - low) <= snap_distance)
        return low;
    return fabs(value - high) <= snap_distance ? high : value;
}

/* The snapping distance is at most 0.0014 of the deepest cell's side, so most coordinates are
 * spared the search for their cell. */
double snap_longitude(double lon)
{
    if (!may_be_near_edge((lon + 180) / 360))
        return lon;
    const qb_bounds bounds = deepest_bounds(lon, 0);
    return snap_to_either(lon, bounds.west, bounds.east);
}

double snap_latitude(double lat)
{
    if (fabs(lat) > 86 || !may_be_near_edge(share_above(lat)))
        return lat;
    const qb_bounds bounds = deepest_bounds(0, lat);
    return snap_to_either(lat, bounds.south, bounds.north);
}

bool shape_snap(shape *self)
{
    bool has_moved = false;
    for (size_t p = 0; p < self->path_count; p++) {
        const shape_path *path = &self->paths[p];
        for (size_t i = 0; path->kind != PATH_POINTS && i < path->count; i++) {
            shape_point *point = &self->points[path->first + i];
            const double lon = snap_longitude(point->lon), lat = snap_latitude(point->lat);
            has_moved |= lon != point->lon || lat != point->lat;
            *point = (shape_point){lon, lat, point->turns};
        }
    }
    return has_moved;
}

/* Counts as a user would, from 1 and among paths of the same kind. */
static phrase name_path(const shape *self, const shape_path *path)
{
    size_t polygons = 0, rings = 0, lines = 0;
    for (const shape_path *earlier = self->paths; earlier <= path; earlier++) {
        polygons += earlier->kind == PATH_FIRST_RING;
        rings = earlier->kind == PATH_FIRST_RING ? 1 : rings + 1;
        lines += earlier->kind == PATH_LINE;
    }
    if (path->kind == PATH_POINTS || self->path_count == 1)
        return phrase_of("the shape");
    return path->kind == PATH_LINE
               ? phrase_of("the shape's line %zu", lines)
               : phrase_of("ring %zu of the shape's polygon %zu", rings, polygons);
}

static bool refuse_point(const shape *self, const shape_path *path, size_t index, problem *why)
{
    const shape_point point = self->points[path->first + index];
    const size_t number = index + 1 + (path->kind == PATH_POINTS ? path->first : 0);
    const phrase place = phrase_of("point %zu of %s, (%.15g %.15g),", number,
                                   name_path(self, path).text, point.lon, point.lat);
    if (!isfinite(point.lon) || !isfinite(point.lat))
        return fail(why, NOWHERE, "%s is not a pair of finite numbers; correct or remove it",
                    place.text);
    if (fabs(point.lon) <= 90 && fabs(point.lat) <= 360)
        return fail(why, NOWHERE,
                    "%s has a latitude outside -90 to 90; if the axes are swapped, put longitude "
                    "first, and if the file is projected, convert it to WGS 84 degrees",
                    place.text);
    return fail(why, NOWHERE,
                "%s is out of range for longitude and latitude; if the file is projected, in "
                "metres, convert it to degrees (ogr2ogr -s_srs ITS_CRS -t_srs EPSG:4326), or check "
                "for swapped axes",
                place.text);
}

/* Brings the longitude within 180 degrees. Taking 360 from a number of 180 to 360 rounds nothing.
 */
static bool place_point(shape_point *point)
{
    const double lon = degrees_within(point->lon, 180), lat = degrees_within(point->lat, 90);
    if (!(fabs(lon) <= 360 && fabs(lat) <= 90))
        return false;
    const int32_t turns = (lon > 180) - (lon < -180);
    *point = (shape_point){lon - 360.0 * turns, lat, turns};
    return true;
}

static double edge_width(const shape_point *start)
{
    return start[1].lon - start[0].lon + 360.0 * (start[1].turns - start[0].turns);
}

/* Whether an edge's ends are on one meridian, but for another library's rounding. */
static bool ends_on_one_meridian(double width)
{
    return fabs(remainder(width, 360)) <= 2 * snap_distance;
}

/* The turns to add to an edge's end so that it goes the short way. */
static int32_t shortening(double width, bool keep_world_wide)
{
    if (fabs(width) <= 180 || (keep_world_wide && ends_on_one_meridian(width)))
        return 0;
    return (width > 0 ? -1 : 1) * (fabs(width) > 540 ? 2 : 1);
}

static int64_t total_shortening(const shape_point *points, size_t count, bool keep_world_wide)
{
    int64_t turns = 0;
    for (size_t i = 0; i + 1 < count; i++)
        turns += shortening(edge_width(&points[i]), keep_world_wide);
    return turns;
}

/* An edge from -180 to 180 may be a step over the meridian, of no width, or the side of a band
 * round the world. It is the second if the path would otherwise have no width or would not close.
 * Returns false for a ring that does not close either way. */
static bool take_short_ways(shape_point *points, size_t count, bool is_ring)
{
    bool keep_world_wide = true;
    for (size_t i = 1; i < count; i++)
        keep_world_wide &= ends_on_one_meridian(edge_width(&points[i - 1]));
    keep_world_wide |= is_ring && total_shortening(points, count, false) != 0;
    if (is_ring && total_shortening(points, count, keep_world_wide) != 0)
        return false;
    int32_t added = 0;
    for (size_t i = 1; i < count; i++) {
        points[i].turns += added;
        const int32_t turns = shortening(edge_width(&points[i - 1]), keep_world_wide);
        points[i].turns += turns;
        added += turns;
    }
    return true;
}

static bool normalize_path(shape *self, const shape_path *path, shape_options options, problem *why)
{
    shape_point *points = self->points + path->first;
    for (size_t i = 0; i < path->count; i++)
        if (!place_point(&points[i]))
            return refuse_point(self, path, i, why);
    if (path->kind == PATH_POINTS)
        return true;
    if (path->kind == PATH_LINE && path->count < 2)
        return fail(why, NOWHERE, "%s has too few points for a line; give it 2 or more",
                    name_path(self, path).text);
    if (path_is_ring(path) && path->count < 4)
        return fail(why, NOWHERE,
                    "%s has too few points for a ring; give it 3 corners and then the first again",
                    name_path(self, path).text);
    if (options.wrap)
        return take_short_ways(points, path->count, path_is_ring(path)) ||
               fail(why, NOWHERE,
                    "with wrap, %s goes right round the world and so has no inside; set wrap to "
                    "false (--no-wrap), or close the ring along the 180th meridian and a pole",
                    name_path(self, path).text);
    for (size_t i = 0; !options.long_way && i + 1 < path->count; i++) {
        const double width = fabs(edge_width(&points[i]));
        if (width > 180 + 2 * snap_distance && !ends_on_one_meridian(width))
            return fail(why, NOWHERE,
                        "the edge from point %zu of %s, longitude %.15g, to %.15g could go either "
                        "way round the world; set wrap to true (--wrap) for the short way, or to "
                        "false (--no-wrap) for the long",
                        i + 1, name_path(self, path).text, shape_point_unrolled(points[i]),
                        shape_point_unrolled(points[i + 1]));
    }
    return true;
}

bool shape_normalize(shape *self, shape_options options, problem *why)
{
    for (size_t i = 0; i < self->path_count; i++)
        if (!normalize_path(self, &self->paths[i], options, why))
            return false;
    if (options.snap)
        shape_snap(self);
    return true;
}

/* The centroid */

typedef struct {
    double lon, lat, weight;
} moments;

static void add_moment(moments *to, double lon, double lat, double weight)
{
    *to = (moments){to->lon + weight * lon, to->lat + weight * lat, to->weight + weight};
}

/* Adds a fan of triangles from `base`, each with twice its area and three times its centre. The
 * ring is first moved east by `shift` degrees. */
static void add_triangles(moments *to, shape_point base, const shape_point *ring, size_t count,
                          double shift, double sign)
{
    const double x = shape_point_unrolled(base), y = base.lat;
    for (const shape_point *at = ring; at + 1 < ring + count; at++) {
        const double x1 = shape_point_unrolled(at[0]) + shift,
                     x2 = shape_point_unrolled(at[1]) + shift;
        add_moment(to, x + x1 + x2, y + at[0].lat + at[1].lat,
                   sign * ((x1 - x) * (at[1].lat - y) - (x2 - x) * (at[0].lat - y)));
    }
}

/* Whichever way a ring runs, a polygon's first adds its area, and the others take theirs away. Past
 * the 180th meridian, a hole may be written a turn of the world away from its polygon. */
static moments area_moments(const shape *self)
{
    moments sum = {0};
    shape_point base = {0};
    double middle = 0;
    for (const shape_path *path = self->paths; path < self->paths + self->path_count; path++) {
        if (!path_is_ring(path))
            continue;
        const shape_point *ring = self->points + path->first;
        const bool is_hole = path->kind == PATH_OTHER_RING;
        const qb_bounds bounds = path_bounds(self, path);
        const double own_middle = (bounds.west + bounds.east) / 2;
        if (!is_hole) {
            base = ring[0];
            middle = own_middle;
        }
        moments own = {0};
        add_triangles(&own, ring[0], ring, path->count, 0, 1);
        add_triangles(&sum, base, ring, path->count, 360 * round((middle - own_middle) / 360),
                      (own.weight > 0) == is_hole ? -1 : 1);
    }
    return sum;
}

/* The sums are in GEOS's order, so that a centroid on a cell's edge is rounded to the same side. */
shape_point shape_centroid(const shape *self)
{
    const moments area = area_moments(self);
    if (area.weight != 0)
        return (shape_point){area.lon / 3 / area.weight, area.lat / 3 / area.weight, 0};
    moments length = {0}, points = {0};
    for (const shape_path *path = self->paths; path < self->paths + self->path_count; path++) {
        const shape_point *at = self->points + path->first;
        for (size_t i = 0; i < path->count; i++) {
            const double x = shape_point_unrolled(at[i]), y = at[i].lat;
            if (i == 0 || path->kind == PATH_POINTS) {
                add_moment(&points, x, y, 1);
                continue;
            }
            const double x0 = shape_point_unrolled(at[i - 1]), y0 = at[i - 1].lat;
            add_moment(&length, (x0 + x) / 2, (y0 + y) / 2,
                       sqrt((x - x0) * (x - x0) + (y - y0) * (y - y0)));
        }
    }
    const moments sum = length.weight > 0 ? length : points;
    return (shape_point){sum.lon / sum.weight, sum.lat / sum.weight, 0};
}
