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

uint32_t region_first_taking(const region *self, qb_cell cell, cover_rule rule)
{
    return region_is_of_cells(self) ? cell_set_first_taking(&self->cells, cell, rule)
                                    : shape_index_first_taking(&self->index, cell, rule);
}
