#include "region/region.h"

#include "text/memory.h"

#include <pthread.h>
#include <stdlib.h>

/* The index of the snapped shapes. It is built when a cell is first asked about, so a table of
 * points does not pay for it. */
struct snapped_index {
    pthread_mutex_t lock;
    _Atomic(const shape_index *) ready; /* the region's own, if snapping moves nothing */
    outline outline;
    shape_index index;
};

static uint32_t next_feature(region *self)
{
    if (self->feature_count == INT32_MAX)
        memory_exhausted();
    return self->feature_count++;
}

void region_add_shape(region *self, const shape *normalized)
{
    shape_append(&self->shapes, normalized, next_feature(self));
}

void region_add_box(region *self, qb_bounds bounds)
{
    shape_add_box(&self->shapes, bounds);
    self->shapes.paths[self->shapes.path_count - 1].feature = next_feature(self);
}

void region_add_point(region *self, double lon, double lat)
{
    shape_add_path(&self->shapes, PATH_POINTS);
    shape_add_point(&self->shapes, lon, lat);
    self->shapes.paths[self->shapes.path_count - 1].feature = next_feature(self);
}

void region_add_cell(region *self, qb_cell cell)
{
    cell_set_add(&self->cells, cell, next_feature(self));
}

void region_finish(region *self, bool with_index)
{
    if (region_is_of_cells(self)) {
        cell_set_finish(&self->cells);
        return;
    }
    if (self->snaps && with_index) {
        self->snapped = allocate(1, sizeof *self->snapped);
        pthread_mutex_init(&self->snapped->lock, NULL);
    } else if (self->snaps) {
        shape_snap(&self->shapes);
    }
    outline_set(&self->outline, &self->shapes);
    if (with_index)
        shape_index_build(&self->index, &self->outline);
}

static void build_snapped_index(const region *self, struct snapped_index *into)
{
    shape copy = self->shapes;
    copy.points = allocate(copy.point_count + 1, sizeof *copy.points);
    for (size_t i = 0; i < copy.point_count; i++)
        copy.points[i] = self->shapes.points[i];
    const bool has_moved = shape_snap(&copy);
    if (has_moved) {
        outline_set(&into->outline, &copy);
        shape_index_build(&into->index, &into->outline);
    }
    free(copy.points);
    into->ready = has_moved ? &into->index : &self->index;
}

static const shape_index *index_for_cells(const region *self)
{
    struct snapped_index *snapped = self->snapped;
    if (!snapped)
        return &self->index;
    if (!snapped->ready) {
        pthread_mutex_lock(&snapped->lock);
        if (!snapped->ready)
            build_snapped_index(self, snapped);
        pthread_mutex_unlock(&snapped->lock);
    }
    return snapped->ready;
}

void region_free(region *self)
{
    if (self->snapped) {
        pthread_mutex_destroy(&self->snapped->lock);
        outline_free(&self->snapped->outline);
        shape_index_free(&self->snapped->index);
        free(self->snapped);
        self->snapped = NULL;
    }
    shape_free(&self->shapes);
    cell_set_free(&self->cells);
    outline_free(&self->outline);
    shape_index_free(&self->index);
    properties_free(&self->properties);
    self->feature_count = 0;
}

area region_area(const region *self, unsigned depth, cover_rule rule)
{
    return region_is_of_cells(self) ? (area){NULL, &self->cells, depth, rule}
                                    : (area){&self->outline, NULL, depth, rule};
}

uint32_t region_first_at(const region *self, double lon, double lat)
{
    return region_is_of_cells(self) ? cell_set_first_at(&self->cells, (lon_lat){lon, lat})
                                    : shape_index_first_at(&self->index, (lon_lat){lon, lat});
}

void region_first_at_each(const region *self, const struct kernel *kernel, const double *lon,
                          const double *lat, size_t count, uint32_t *features)
{
    if (region_is_of_cells(self))
        for (size_t i = 0; i < count; i++)
            features[i] = region_first_at(self, lon[i], lat[i]);
    else
        shape_index_first_at_each(&self->index, kernel, lon, lat, count, features);
}

uint32_t region_first_taking(const region *self, qb_cell cell, cover_rule rule)
{
    return region_is_of_cells(self) ? cell_set_first_taking(&self->cells, cell, rule)
                                    : shape_index_first_taking(index_for_cells(self), cell, rule);
}

uint32_t region_locate(const region *self, qb_cell cell, cover_rule rule)
{
    return region_is_of_cells(self) ? cell_set_locate(&self->cells, cell, rule)
                                    : shape_index_locate(index_for_cells(self), cell, rule);
}
