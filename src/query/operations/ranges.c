#include "query/batch.h"

#include "text/print.h"

static forecast begin_ranges(batch *rows, size_t row, void *cursor)
{
    qb_ranges *ranges = cursor;
    const bool is_limited = plan_has(rows->plan, KEY_MAX_RANGES);
    qb_ranges_begin(ranges, batch_box(rows, row),
                    is_limited ? rows->columns[KEY_MAX_RANGES].low[row] : 0);
    return (forecast){ranges->total, rows->cells.depth[row]};
}

/* The results' cells hold only the depth, for a plot. */
static void next_ranges(void *cursor, results *out)
{
    qb_ranges *ranges = cursor;
    while (out->count < BATCH_ROWS &&
           qb_ranges_next(ranges, &out->first[out->count], &out->last[out->count]))
        cell_put(&out->cells, out->count++, (qb_cell){.depth = ranges->walk.box.depth});
}

static void write_indexes(results *out, const struct kernel *kernel, const qb_index *indexes,
                          char separator)
{
    uint64_t low[BATCH_ROWS], any_high = 0;
    for (size_t i = 0; i < out->count; i++) {
        low[i] = indexes[i].low;
        any_high |= indexes[i].high;
    }
    if (any_high == 0)
        kernel->print_integers(low, out->count, separator, out->ends);
    for (size_t i = 0; any_high != 0 && i < out->count; i++)
        results_end_column(out, i, print_index(out->ends[i], index_value(indexes[i])), separator);
}

static void write_ranges(results *out, const struct kernel *kernel, char separator)
{
    write_indexes(out, kernel, out->first, separator);
    write_indexes(out, kernel, out->last, separator);
}

static const notation range_notation = {
    .name = "range",
    .deepest = QB_MAX_DEPTH,
    .columns = {"first", "last"},
    .width = 2 * (INDEX_WIDTH + 1),
    .write = write_ranges,
};

const operation ranges_operation = {
    .name = "ranges",
    .summary = "list the runs of Z-order indexes in a box",
    .example = "--row-min 1 --col-min 0 --row-max 2 --col-max 1 --depth 2",
    .keys = KEY_BIT(KEY_MAX_RANGES),
    .reads = &box_input,
    .appends = &range_notation,
    .plot = PLOT_RANGES,
    .cursor_size = sizeof(qb_ranges),
    .begin = begin_ranges,
    .next = next_ranges,
    .fewer = "lower depth, set max_ranges",
};
