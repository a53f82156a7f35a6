#include "region/shape.h"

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
