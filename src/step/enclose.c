#include "notation/row_area.h"

/* An empty cover has no result, so this is a cursor and not a map. */
typedef struct {
    area_cover of_area; /* first, for area_cursor_end */
    qb_cell cell;
    bool has_cell;
} enclose_cursor;

static forecast begin_enclose(batch *rows, size_t row, void *cursor)
{
    enclose_cursor *self = cursor;
    row_area place;
    if (!batch_area(rows, row, rows->cells.depth[row], &place))
        return (forecast){0};
    /* Only the root holds a box that crosses the 180th meridian. */
    self->cell = place.is_box && place.box.col_min <= place.box.col_max ? cell_around_box(place.box)
                                                                        : (qb_cell){0};
    /* Under overlap, every cell with an edge leads straight down to one of the cover's. */
    if (place.area.rule != RULE_OVERLAP)
        batch_limit_walks(rows, row, &self->of_area, place.area, false);
    self->has_cell = place.is_box || area_enclose(&self->of_area, place.area, &self->cell);
    batch_unlimit_walks(rows, row, &self->of_area);
    return (forecast){self->has_cell, self->cell.depth};
}

static void next_enclose(void *cursor, results *out)
{
    enclose_cursor *self = cursor;
    if (self->has_cell)
        cell_put(&out->cells, out->count++, self->cell);
    self->has_cell = false;
}

const operation enclose_operation = {
    .name = "enclose",
    .summary = "find the smallest cell that holds a box, shape or region",
    .example = "--west 2.25 --south 48.81 --east 2.42 --north 48.9 --to tile",
    .keys = AREA_KEYS | KEY_BIT(KEY_TO),
    .reads = &box_input,
    .uses = USES_REGION,
    .depth_use = DEPTH_DEFAULTS_TO_DEEPEST,
    .plot = PLOT_WITH_QUERY,
    .cursor_size = sizeof(enclose_cursor),
    .begin = begin_enclose,
    .next = next_enclose,
    .end = area_cursor_end,
};
