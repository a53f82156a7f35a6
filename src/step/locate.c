/* Which of a region's features holds each row: locate says, and filter only asks whether any does.
 */
#include "notation/row_area.h"
#include "region/region.h"

#include <inttypes.h>

typedef uint32_t cell_finder(const region *within, qb_cell cell, cover_rule rule);

/* Why this table and region cannot take RULE_EXACT, or NULL. */
static const char *complain_of_exact(const struct plan *plan)
{
    const region *within = plan->extras->region;
    if (plan->extras->depth_is_regions ||
        (!region_is_of_cells(within) && within->feature_count > 0))
        return "rule exact needs a region that is a table of cells; use overlap, center or inside";
    return plan->from->is_degrees ? "rule exact compares cells, but the table has points; leave it "
                                    "out, or first give them cells with convert --depth N"
                                  : NULL;
}

static phrase tile_phrase(qb_cell cell)
{
    return phrase_of("%u/%" PRIu64 "/%" PRIu64, cell.depth, cell.col, cell.row);
}

static bool check_plan(const struct plan *plan, key_set given, key_set must_use, problem *why)
{
    const cell_set *cells = &plan->extras->region->cells;
    const bool is_of_points = plan->from->is_degrees;
    if (plan->constants[KEY_RULE].low == RULE_EXACT && complain_of_exact(plan))
        return fail(why, NOWHERE, "%s", complain_of_exact(plan));
    const char *move = plan_advise_move(plan->extras, KEY_DEPTH);
    if (is_of_points && has_key(must_use, KEY_DEPTH) && !plan->extras->depth_is_regions)
        return fail(why, NOWHERE,
                    "%s tests points as they are, so it has no use for depth; %s. To match "
                    "by cell, first give the points cells with convert --depth N --to tile, and "
                    "read those with --from tile, or in the region with --region-from tile",
                    plan->op->name, move ? move : "remove it");
    return is_of_points || !cells->nested_cells || has_key(given, KEY_RULE) ||
           fail(why, NOWHERE,
                "the region has one cell inside another (the tile %s in %s), so it may be a list "
                "of cells or an area; set rule to exact (--rule exact) to match the cells "
                "themselves, or to overlap, center or inside for their area",
                tile_phrase(cells->inner).text, tile_phrase(cells->outer).text);
}

static uint32_t feature_of_cell(batch *rows, size_t row, cell_finder *find)
{
    const region *within = rows->plan->extras->region;
    const qb_cell cell = cell_at(&rows->cells, row);
    if (cell.depth > region_deepest(within))
        REFUSE_ROW(rows, row, first_key(notation_own_keys(rows->plan->from)),
                   "the cell is at depth %u, but degrees go to depth %u; use its parent, or a "
                   "region of cells",
                   cell.depth, region_deepest(within));
    return row_is_good(rows, row) && within->feature_count > 0
               ? find(within, cell, (cover_rule)rows->columns[KEY_RULE].low[row])
               : NO_FEATURE;
}

/* Each result is the row's own point or cell. */
static void find_features(batch *rows, cell_finder *find, uint32_t features[BATCH_ROWS])
{
    const struct plan *plan = rows->plan;
    const char *complaint = has_key(plan->varying, KEY_RULE) ? complain_of_exact(plan) : NULL;
    for (size_t row = 0; complaint && row < rows->count; row++)
        if (rows->columns[KEY_RULE].low[row] == RULE_EXACT)
            REFUSE_ROW(rows, row, KEY_RULE, "%s", complaint);
    results *found = &rows->results;
    found->cells = rows->cells;
    found->lon = rows->points.lon;
    found->lat = rows->points.lat;
    found->geometry = plan->from->is_degrees ? GEOMETRY_POINT : GEOMETRY_CELL;
    if (found->geometry == GEOMETRY_POINT)
        region_first_at_each(plan->extras->region, rows->kernel, found->lon, found->lat,
                             rows->count, features);
    else
        for (size_t row = 0; row < rows->count; row++)
            features[row] = feature_of_cell(rows, row, find);

    uint32_t tested = (uint32_t)rows->count, held = 0;
    for (size_t row = 0; (row = batch_find_state(rows, row, ROW_MISSING)) < rows->count; row++) {
        features[row] = NO_FEATURE;
        tested--;
    }
    /* A loop of fixed length is done several rows at a time. */
    memset(features + rows->count, 0xff, (BATCH_ROWS - rows->count) * sizeof *features);
    for (size_t row = 0; row < BATCH_ROWS; row++)
        held += features[row] != NO_FEATURE;
    plan->extras->region->rows_tested += tested;
    plan->extras->region->rows_held += held;
}

/* Marks the good rows that are in no feature. This loop too has a fixed length. */
static void leave_outside(uint8_t *restrict states, const uint32_t *restrict features,
                          uint32_t count)
{
    for (uint32_t row = 0; row < BATCH_ROWS; row++) {
        const uint8_t least =
            ((features[row] == NO_FEATURE) & (row < count)) ? ROW_OUTSIDE : ROW_OK;
        states[row] = states[row] > least ? states[row] : least;
    }
}

static void map_filter(batch *rows)
{
    uint32_t features[BATCH_ROWS];
    find_features(rows, region_first_taking, features);
    for (size_t row = 0; row < BATCH_ROWS; row++) {
        const uint32_t inverts = (uint32_t)rows->columns[KEY_INVERT].low[row];
        const bool is_kept = (features[row] == NO_FEATURE) == inverts;
        features[row] = is_kept ? 0 : NO_FEATURE;
    }
    leave_outside(rows->states, features, (uint32_t)rows->count);
}

/* The rows are made in the batch's cursor, which is a buffer. */
static void attach_sparse_rows(batch *rows, const property_table *properties,
                               const uint32_t *features)
{
    const size_t width = properties->names.count;
    buffer *room = rows->cursor;
    room->size = 0;
    field *values = buffer_push(room, rows->count * width * sizeof *values);
    for (size_t row = 0; row < rows->count; row++, values += width) {
        properties_fill_row(properties, features[row], values);
        rows->results.attached[row] = values;
    }
}

static void free_sparse_rows(void *room)
{
    buffer_free(room);
}

static void map_locate(batch *rows)
{
    const property_table properties = rows->plan->extras->region->properties;
    uint32_t features[BATCH_ROWS];
    find_features(rows, region_locate, features);
    leave_outside(rows->states, features, (uint32_t)rows->count);
    rows->results.has_attached_csv = !properties_are_sparse(&properties);
    if (properties_are_sparse(&properties)) {
        attach_sparse_rows(rows, &rows->plan->extras->region->properties, features);
        return;
    }
    for (size_t row = 0, count = rows->count; row < count; row++) {
        const uint32_t feature = features[row];
        rows->results.attached[row] = properties_row(&properties, feature);
        rows->results.attached_csv[row] = properties_row_as_csv(&properties, feature);
    }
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
    .keeps_place = true,
    .selects_rows = true,
    .check_plan = check_plan,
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
    .keeps_place = true,
    .name_attached = name_properties,
    .check_plan = check_plan,
    .map = map_locate,
    .cursor_size = sizeof(buffer),
    .end = free_sparse_rows,
};
