#include "region/region.h"

#include "text/memory.h"

static uint32_t next_feature(region *self)
{
    if (self->feature_count == INT32_MAX)
        memory_exhausted();
    return self->feature_count++;
}

void region_add_shape(region *self, const shape *settled)
{
    shape_append(&self->shapes, settled, next_feature(self));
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
    outline_set(&self->outline, &self->shapes);
    if (with_index)
        shape_index_build(&self->index, &self->outline);
}

void region_free(region *self)
{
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
                                    : shape_index_first_taking(&self->index, cell, rule);
}

uint32_t region_locate(const region *self, qb_cell cell, cover_rule rule)
{
    return region_is_of_cells(self) ? cell_set_locate(&self->cells, cell, rule)
                                    : shape_index_locate(&self->index, cell, rule);
}
