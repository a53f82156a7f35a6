/* Features that are all shapes or all cells, numbered from 0 in the order that they are added.
 *
 * One thread adds the features and finishes the region. After that, any thread may ask it. */
#ifndef REGION_REGION_H
#define REGION_REGION_H

#include "region/area_cover.h"
#include "region/properties.h"
#include "region/shape_index.h"

/* A zeroed region is empty. A finished one must not move. */
typedef struct region {
    uint32_t feature_count;
    shape shapes; /* each path has its feature's number */
    cell_set cells;
    outline outline;
    shape_index index;
    /* Set this before the region is finished, to snap its shapes for covers and for tests of cells.
     * Points are tested against the shapes as written, so that one on the boundary stays on it. */
    bool snaps;
    struct snapped_index *snapped;
    property_table properties; /* finished apart, by whoever needs them */
    /* The good rows that filter or locate has tested, and those that were in it. */
    _Atomic uint64_t rows_tested, rows_held;
} region;

void region_add_shape(region *self, const shape *normalized);
void region_add_box(region *self, qb_bounds bounds);
void region_add_point(region *self, double lon, double lat);
void region_add_cell(region *self, qb_cell cell);

/* The index is needed to ask about points and cells, but not for a cover. */
void region_finish(region *self, bool with_index);
void region_free(region *self);

static inline bool region_is_of_cells(const region *self)
{
    return self->cells.count > 0;
}

/* The greatest depth at which it can be covered, or asked about a cell. */
static inline unsigned region_deepest(const region *self)
{
    return region_is_of_cells(self) ? QB_MAX_DEPTH : QB_MAX_DEGREES_DEPTH;
}

area region_area(const region *self, unsigned depth, cover_rule rule);

/* The first feature that holds a point of the world, or NO_FEATURE. Its boundary counts. */
uint32_t region_first_at(const region *self, double lon, double lat);

/* The same for up to a batch of points, whose arrays have room for a whole one. */
void region_first_at_each(const region *self, const struct kernel *kernel, const double *lon,
                          const double *lat, size_t count, uint32_t *features);

/* The first feature whose cover would have the cell, or NO_FEATURE. */
uint32_t region_first_taking(const region *self, qb_cell cell, cover_rule rule);

/* The one feature that a cell belongs to, or NO_FEATURE. Of several that overlap it, that is the
 * first that holds its centre, or else the first. Under RULE_INSIDE, one must hold all of it. */
uint32_t region_locate(const region *self, qb_cell cell, cover_rule rule);

#endif
