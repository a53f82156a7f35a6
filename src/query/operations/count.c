#include "query/batch.h"

#include "text/print.h"

static void map_to_counted_cells(batch *rows)
{
    if (plan_has(rows->plan, KEY_TO_DEPTH))
        map_to_ancestors(rows);
    else
        map_unchanged(rows);
}

static void write_counts(results *out, const struct kernel *kernel, char separator)
{
    kernel->print_integers(out->weight, out->count, separator, out->ends);
}

static const notation count_notation = {
    .name = "count",
    .deepest = QB_MAX_DEPTH,
    .columns = {"count"},
    .width = INTEGER_WIDTH + 1,
    .write = write_counts,
};

const operation count_operation = {
    .name = "count",
    .summary = "count a table's rows in each cell",
    .example = "--depth 7 --plot map.svg points.csv",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO),
    .reads = &cell_input,
    .changes_depth = true,
    .appends = &count_notation,
    .plot = PLOT_COUNTS,
    .map = map_to_counted_cells,
    .folds = true,
};
