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

static void put_index(number_column *into, size_t i, qb_index index)
{
    into->low[i] = index.low;
    into->high[i] = index.high;
}

/* The results' cells hold only the depth, for a plot. */
static void next_ranges(void *cursor, results *out)
{
    qb_ranges *ranges = cursor;
    qb_index first, last;
    out->geometry = GEOMETRY_NONE;
    for (; out->count < BATCH_ROWS && qb_ranges_next(ranges, &first, &last); out->count++) {
        cell_put(&out->cells, out->count, (qb_cell){.depth = ranges->walk.box.depth});
        put_index(&out->numbers[0], out->count, first);
        put_index(&out->numbers[1], out->count, last);
    }
}

static void write_indexes(results *out, const struct kernel *kernel, const number_column *indexes,
                          char separator)
{
    uint64_t any_high = 0;
    for (size_t i = 0; i < out->count; i++)
        any_high |= indexes->high[i];
    if (any_high == 0)
        kernel->print_integers(indexes->low, out->count, separator, out->ends);
    for (size_t i = 0; any_high != 0 && i < out->count; i++)
        results_end_column(out, i, print_index(out->ends[i], index_value(number_at(indexes, i))),
                           separator);
}

static void write_firsts(results *out, const struct kernel *kernel, char separator)
{
    write_indexes(out, kernel, &out->numbers[0], separator);
}

static void write_lasts(results *out, const struct kernel *kernel, char separator)
{
    write_indexes(out, kernel, &out->numbers[1], separator);
}

static const notation range_notation = {
    .name = "range",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"first", COLUMN_INDEX, INDEX_WIDTH, write_firsts},
                {"last", COLUMN_INDEX, INDEX_WIDTH, write_lasts}},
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
