/* Which of a region's features holds each row: locate says, and filter only asks whether any does.
 */
#include "query/row_area.h"
#include "region/region.h"

static uint32_t feature_of_cell(batch *rows, size_t row, const region *within)
{
    const qb_cell cell = cell_at(&rows->cells, row);
    if (cell.depth > region_deepest(within))
        REFUSE_ROW(rows, row, first_key(notation_own_keys(rows->plan->from)),
                   "the cell is at depth %u, but degrees go to depth %u; use its parent, or a "
                   "region of cells",
                   cell.depth, region_deepest(within));
    return row_is_good(rows, row)
               ? region_first_taking(within, cell, (cover_rule)rows->columns[KEY_RULE].low[row])
               : NO_FEATURE;
}

/* Each result is the row's own point or cell. */
static void find_features(batch *rows, uint32_t features[BATCH_ROWS])
{
    const region *within = rows->plan->extras->region;
    results *found = &rows->results;
    found->cells = rows->cells;
    found->lon = rows->points.lon;
    found->lat = rows->points.lat;
    found->geometry = rows->plan->from->is_degrees ? GEOMETRY_POINT : GEOMETRY_CELL;
    if (found->geometry == GEOMETRY_POINT)
        region_first_at_each(within, rows->kernel, found->lon, found->lat, rows->count, features);
    else
        for (size_t row = 0; row < rows->count; row++)
            features[row] = feature_of_cell(rows, row, within);
}

/* With no branch, as which rows are outside cannot be predicted. */
static void leave_outside(batch *rows, size_t row, bool is_outside)
{
    rows->states[row] = (uint8_t)larger(rows->states[row], is_outside * (uint64_t)ROW_OUTSIDE);
}

static void map_filter(batch *rows)
{
    uint32_t features[BATCH_ROWS];
    find_features(rows, features);
    for (size_t row = 0; row < rows->count; row++) {
        const bool is_kept = (features[row] == NO_FEATURE) == rows->columns[KEY_INVERT].low[row];
        leave_outside(rows, row, !is_kept);
    }
}

static void map_locate(batch *rows)
{
    const property_table *properties = &rows->plan->extras->region->properties;
    uint32_t features[BATCH_ROWS];
    find_features(rows, features);
    for (size_t row = 0; row < rows->count; row++) {
        const uint32_t feature = rows->states[row] < ROW_MISSING ? features[row] : NO_FEATURE;
        rows->results.attached[row] = properties_of(properties, feature);
        rows->results.attached_csv[row] = properties_as_csv(properties, feature);
        leave_outside(rows, row, feature == NO_FEATURE);
    }
    rows->results.has_attached_csv = true;
}

static void name_properties(const struct plan *plan, schema *names)
{
    const csv_record *own = &plan->extras->region->properties.names;
    for (size_t i = 0; i < own->count; i++)
        schema_add(names, csv_field(own, i), COLUMN_TEXT);
}

const operation filter_operation = {
    .name = "filter",
    .summary = "keep the rows of a table that are in a region or a box",
    .example = "--west 0 --south 40 --east 30 --north 50 points.csv",
    .keys = AREA_KEYS | KEY_BIT(KEY_INVERT),
    .reads = &cell_input,
    .uses = USES_REGION | USES_BOX_AS_REGION,
    .depth_use = DEPTH_NOT_FOR_DEGREES,
    .needs_table = true,
    .selects_rows = true,
    .map = map_filter,
};

const operation locate_operation = {
    .name = "locate",
    .summary = "add to each row the properties of the feature that holds it",
    .example = "--region keys.csv --properties quadkey points.csv",
    .keys = AREA_KEYS,
    .reads = &cell_input,
    .uses = USES_REGION | USES_PROPERTIES,
    .depth_use = DEPTH_NOT_FOR_DEGREES,
    .needs_table = true,
    .name_attached = name_properties,
    .map = map_locate,
};
