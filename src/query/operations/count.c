#include "query/batch.h"

#include "query/tally_fold.h"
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
    kernel->print_integers(out->numbers[0].low, out->count, separator, out->ends);
}

static const notation count_notation = {
    .name = "count",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"count", COLUMN_NUMBER, INTEGER_WIDTH, write_counts}},
};

static const fold count_fold = {
    .size = sizeof(tally_fold),
    .add = tally_fold_add,
    .seal = tally_fold_sort,
    .merge = tally_fold_merge,
    .finish = tally_fold_sort,
    .next = tally_fold_next,
    .end = tally_fold_end,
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
    .needs_table = true,
    .fold = &count_fold,
};
