#include "kernel/box_batches.h"
#include "notation/row_area.h"
#include "text/print.h"

typedef struct {
    area_cover of_area; /* first, for area_cursor_end */
    uint8_t depth;
    bool is_box;
    box_ranges of_box;
} ranges_cursor;

static forecast begin_ranges(batch *rows, size_t row, void *cursor)
{
    ranges_cursor *self = cursor;
    const uint64_t max_ranges =
        plan_has(rows->plan, KEY_MAX_RANGES) ? rows->columns[KEY_MAX_RANGES].low[row] : 0;
    const uint64_t limit = rows->columns[KEY_MAX_CELLS].low[row];
    row_area place;
    self->depth = rows->cells.depth[row];
    if (!batch_area(rows, row, self->depth, &place))
        return (forecast){0};
    self->is_box = place.is_box;
    if (place.is_box) {
        box_ranges_begin(&self->of_box, place.box, max_ranges);
        return (forecast){self->of_box.total, self->depth};
    }
    batch_limit_walks(rows, row, &self->of_area, place.area, false);
    const uint64_t total = area_ranges_begin(&self->of_area, place.area, max_ranges, limit);
    if (batch_unlimit_walks(rows, row, &self->of_area) && total > limit)
        batch_refuse_large_area(rows, row);
    return (forecast){total, self->depth};
}

static size_t fill_from_area(area_cover *cover, size_t room, qb_index *firsts, qb_index *lasts)
{
    size_t count = 0;
    for (index_run run; count < room && area_cover_next_range(cover, &run); count++) {
        firsts[count] = index_of(run.first);
        lasts[count] = index_of(run.last);
    }
    return count;
}

/* A range is no cell, but a plot needs its depth, so the results' cells hold that alone. */
static void next_ranges(void *cursor, results *out)
{
    ranges_cursor *self = cursor;
    qb_index firsts[BATCH_ROWS], lasts[BATCH_ROWS];
    const size_t room = BATCH_ROWS - out->count;
    const size_t count = self->is_box ? box_ranges_fill(&self->of_box, room, firsts, lasts)
                                      : fill_from_area(&self->of_area, room, firsts, lasts);
    out->geometry = GEOMETRY_NONE;
    for (size_t i = 0; i < count; i++, out->count++) {
        cell_put(&out->cells, out->count, (qb_cell){.depth = self->depth});
        number_put(&out->numbers[0], out->count, firsts[i]);
        number_put(&out->numbers[1], out->count, lasts[i]);
    }
}

static void write_lasts(results *out, const struct kernel *kernel, char separator)
{
    write_numbers(out, kernel, &out->numbers[1], false, separator);
}

static const notation range_notation = {
    .name = "range",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"first", COLUMN_INDEX, INDEX_WIDTH, write_first_numbers},
                {"last", COLUMN_INDEX, INDEX_WIDTH, write_lasts}},
};

const operation ranges_operation = {
    .name = "ranges",
    .summary = "list the runs of Z-order indexes in a box, shape or region",
    .example = "--row-min 1 --col-min 0 --row-max 2 --col-max 1 --depth 2",
    .keys = AREA_KEYS | KEY_BIT(KEY_MAX_RANGES),
    .reads = &box_input,
    .gives_no_cells = true,
    .uses = USES_REGION,
    .appends = &range_notation,
    .plot = PLOT_RANGES,
    .cursor_size = sizeof(ranges_cursor),
    .begin = begin_ranges,
    .next = next_ranges,
    .end = area_cursor_end,
    .fewer = "lower depth, set max_ranges",
};
