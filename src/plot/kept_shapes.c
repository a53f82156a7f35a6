#include "plot/kept_shapes.h"

#include "core/mercator.h"

/* The view holds the whole of each path, so this part of a path is well under a pixel. */
static const double finest_detail = 1.0 / 4000;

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

static void keep_path(shape *into, const shape *whole, const shape_path *path, double detail)
{
    shape_add_path(into, path->kind);
    shape_point last = {0};
    for (size_t i = 0; i < path->count; i++) {
        const shape_point at = whole->points[path->first + i];
        const double across = fabs(shape_point_unrolled(at) - shape_point_unrolled(last));
        const double down = fabs(at.lat - last.lat) / cos(at.lat * (PI / 180));
        if (i > 0 && i + 1 < path->count && across + down <= detail)
            continue;
        shape_add_point(into, shape_point_unrolled(at), at.lat);
        last = at;
    }
}

void kept_shapes_offer(kept_shapes *self, const shape *settled)
{
    self->offered++;
    if (self->paths.point_count >= MAX_PLOT_POINTS)
        return;
    self->kept++;
    double size = 0;
    for (size_t i = 0; i < settled->path_count; i++) {
        const qb_bounds bounds = path_bounds(settled, &settled->paths[i]);
        size = fmax(size, fmax(fmin(bounds.east - bounds.west, 360), bounds.north - bounds.south));
    }
    for (size_t i = 0; i < settled->path_count; i++)
        if (settled->paths[i].count > 0)
            keep_path(&self->paths, settled, &settled->paths[i], size * finest_detail);
}
