/* A row's own shape, and the job's region. */
#include "notation/row_area.h"
#include "region/region.h"

#include <math.h>

static void read_depths(batch *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        const bool is_good = !rows->plan->from->is_degrees || check_degrees_depth(rows, row);
        cell_put(&rows->cells, row,
                 (qb_cell){.depth = is_good ? (uint8_t)rows->columns[KEY_DEPTH].low[row] : 0});
    }
}

static bool find_shape(batch *rows, size_t row, row_area *found)
{
    return batch_outline(rows, row, NULL, found);
}

static bool find_region(batch *rows, size_t row, row_area *found)
{
    (void)row;
    found->area = region_area(rows->plan->extras->region, found->area.depth, found->area.rule);
    return true;
}

static shape_point centroid_of(batch *rows, size_t row, const shape *found)
{
    const shape_point centre = shape_centroid(found);
    const double lat = degrees_within(centre.lat, 90);
    if (fabs(lat) <= 90 && isfinite(centre.lon))
        return (shape_point){remainder(degrees_within(centre.lon, 180), 360), lat, 0};
    REFUSE_ROW(rows, row, KEY_SHAPE,
               "the shape %s has no centroid on the globe, as its rings cross; repair it, for "
               "instance with ogr2ogr -makevalid",
               batch_quote(rows, row, KEY_SHAPE).text);
    return (shape_point){0};
}

static shape_point read_only_point(batch *rows, size_t row)
{
    const shape *found = row_is_good(rows, row) ? batch_read_shape(rows, row) : NULL;
    if (found && shape_is_point(found))
        return found->points[0];
    if (found && rows->columns[KEY_CENTROID].low[row])
        return centroid_of(rows, row, found);
    /* A count that leaves out its cells has no use for the place. */
    if (found && rows->plan->op->uses & USES_AGGREGATES && rows->plan->op->gives_no_cells)
        return (shape_point){0};
    REFUSE_ROW(rows, row, KEY_SHAPE,
               "the shape %s is not a single point, which %s needs; set centroid (--centroid) to "
               "take its centre, or use cover for its cells, or enclose for the one that holds it, "
               "or if another column has the cell, name its notation, as in --from quadkey "
               "or --from tile",
               batch_quote(rows, row, KEY_SHAPE).text, rows->plan->op->name);
    return (shape_point){0};
}

static void read_point_shapes(batch *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        const shape_point point = read_only_point(rows, row);
        rows->columns[KEY_LON].degrees[row] = point.lon;
        rows->columns[KEY_LAT].degrees[row] = point.lat;
    }
    point_notation.read(rows);
}

const notation shape_notation = {
    .name = "shape",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_SHAPE),
    .is_fallback = true,
    .read = read_depths,
    .find_area = find_shape,
    .is_degrees = true,
};

const notation point_shape_notation = {
    .name = "shape",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_SHAPE),
    .options = CENTROID_KEYS,
    .is_fallback = true,
    .read = read_point_shapes,
    .is_degrees = true,
};

const notation shape_region_notation = {
    .name = "region",
    .deepest = QB_MAX_DEGREES_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH),
    .read = read_depths,
    .find_area = find_region,
    .is_degrees = true,
};

const notation cell_region_notation = {
    .name = "region",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH),
    .read = read_depths,
    .find_area = find_region,
};
