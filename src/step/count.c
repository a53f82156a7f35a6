/* With a range of depths, each row is tallied once, at the deepest that it reaches. The tally is
 * then rolled up to each depth in turn. */
#include "batch/batch.h"

#include "tally/tally.h"
#include "text/memory.h"
#include "text/print.h"

#include <stdlib.h>

static void map_to_counted_cells(batch *rows)
{
    if (!plan_has(rows->plan, KEY_TO_DEPTH)) {
        map_unchanged(rows);
        return;
    }
    for (size_t row = 0; has_key(rows->plan->varying, KEY_TO_DEPTH) && row < rows->count; row++)
        if (rows->columns[KEY_TO_DEPTH].forms[row] == FORM_RANGE)
            REFUSE_ROW(rows, row, KEY_TO_DEPTH,
                       "to_depth %s is a range, which count takes only for the whole table; set it "
                       "with --to-depth",
                       batch_quote(rows, row, KEY_TO_DEPTH).text);
    map_to_ancestors(rows);
}

typedef struct {
    tally *cells;
    unsigned depth, deepest; /* of the next piece, and of the last */
    size_t partition;        /* of the next piece */
} counts;

static void *begin(const struct plan *plan, unsigned workers, problem *why)
{
    (void)why;
    const key_value *depths = &plan->constants[KEY_TO_DEPTH];
    counts *self = allocate(1, sizeof *self);
    self->cells = tally_new(plan->extras->aggregates, workers, usual_tally_sizes);
    self->depth = depths->is_range ? (unsigned)depths->high : OWN_DEPTHS;
    self->deepest = depths->is_range ? (unsigned)depths->low : OWN_DEPTHS;
    return self;
}

static void add(void *state, unsigned worker, const fold_rows *added)
{
    tally_add(((counts *)state)->cells, worker, &added->rows->results.cells, added->measures,
              added->first, added->end);
}

static void flush(void *state, unsigned worker, bool is_done)
{
    tally_flush(((counts *)state)->cells, worker, is_done);
}

static bool finish(void *state, problem *why)
{
    (void)why;
    tally_finish(((counts *)state)->cells);
    return true;
}

typedef struct {
    roll_up reading;
    buffer fields, digits; /* of a batch's aggregates */
} count_piece;

static bool cut(void *state, void *piece)
{
    counts *self = state;
    if (self->depth > self->deepest || tally_partition_count(self->cells) == 0)
        return false;
    roll_up_begin(&((count_piece *)piece)->reading, self->cells, self->partition, self->depth);
    self->partition = (self->partition + 1) % tally_partition_count(self->cells);
    self->depth += self->partition == 0;
    return true;
}

/* A count is a number of rows or, where the second column holds a decimal, that sum of weights. */
enum { ROW_COUNTS, WEIGHTS };

static void write_counts(results *out, const struct kernel *kernel, char separator)
{
    const number_column *weights = &out->numbers[WEIGHTS];
    if (weights->low[0] == NO_DECIMAL) {
        kernel->print_integers(out->numbers[ROW_COUNTS].low, out->count, separator, out->ends);
        return;
    }
    for (size_t i = 0; i < out->count; i++)
        results_end_column(out, i,
                           print_result(out->ends[i], (decimal)index_value(number_at(weights, i))),
                           separator);
}

static const notation count_notation = {
    .name = "count",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"count", COLUMN_NUMBER, DECIMAL_WIDTH, write_counts}},
};

static inline field print_field(char **digits, decimal number)
{
    const char *start = *digits;
    if (number != NO_DECIMAL)
        *digits = print_result(*digits, number);
    return field_of_result(span_between(start, *digits), COLUMN_NUMBER);
}

static void next(void *piece, results *out)
{
    count_piece *self = piece;
    const aggregate_set *set = self->reading.aggregates;
    const size_t most = BATCH_ROWS * (set->use_count + 1);
    field *value = (void *)buffer_reserve(&self->fields, most * sizeof *value);
    char *digits = buffer_reserve(&self->digits, most * DECIMAL_WIDTH);
    qb_cell cell;
    for (const tally_entry *entry;
         out->count < BATCH_ROWS && (entry = roll_up_next(&self->reading, &cell)); out->count++) {
        const char *states = entry_states(entry);
        cell_put(&out->cells, out->count, cell);
        out->numbers[ROW_COUNTS].low[out->count] = entry_rows(entry);
        const decimal weight = set->has_weight ? aggregates_result(set, states, 0) : NO_DECIMAL;
        number_put(&out->numbers[WEIGHTS], out->count, index_of((uint128)weight));
        out->attached[out->count] = value;
        for (size_t use = set->has_weight; use < set->use_count; use++)
            *value++ = print_field(&digits, aggregates_result(set, states, use));
        /* A plot needs this to merge means. It is no column, so it comes after them all. */
        if (set->colored && set->colored->kind->weight)
            *value++ =
                print_field(&digits, set->colored->kind->weight(states + set->colored->offset));
    }
}

static void end_piece(void *piece)
{
    count_piece *self = piece;
    roll_up_end(&self->reading);
    buffer_free(&self->fields);
    buffer_free(&self->digits);
}

static void end(void *state)
{
    tally_free(((counts *)state)->cells);
    free(state);
}

static const fold count_fold = {
    .begin = begin,
    .add = add,
    .flush = flush,
    .finish = finish,
    .piece_size = sizeof(count_piece),
    .cut = cut,
    .next = next,
    .end_piece = end_piece,
    .end = end,
};

static void name_aggregates(const struct plan *plan, schema *names)
{
    aggregate_set_name_columns(plan->extras->aggregates, names);
}

const operation count_operation = {
    .name = "count",
    .summary = "count a table's rows in each cell, and sum or average their values",
    .example = "--depth 7 --plot map.svg points.csv",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO),
    .ranged_keys = KEY_BIT(KEY_TO_DEPTH),
    .reads = &cell_input,
    .uses = USES_AGGREGATES,
    .changes_depth = true,
    .appends = &count_notation,
    .name_attached = name_aggregates,
    .plot = PLOT_COUNTS,
    .map = map_to_counted_cells,
    .needs_table = true,
    .fold = &count_fold,
};
