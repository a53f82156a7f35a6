/* With a range of depths, each row is tallied once, at the deepest that it reaches. The tally is
 * then rolled up to each depth in turn. */
#include "batch/batch.h"

#include "tally/groups.h"
#include "tally/roll_up.h"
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

static void map_to_root(batch *rows)
{
    memset(&rows->results.cells, 0, sizeof rows->results.cells);
}

typedef struct {
    aggregate_set *aggregates;
    bool has_cells;
    unsigned shallowest, deepest;
    tally *cells;
    group_set *groups; /* or NULL. Once it is finished, it has the tally's entries */
    const group_cells *sorted;
    size_t group_count;
    /* Of the next piece */
    size_t partition, group;
    unsigned depth;
} counts;

static void *begin(const struct plan *plan, unsigned workers, problem *why)
{
    (void)why;
    const key_value *depths = &plan->constants[KEY_TO_DEPTH];
    counts *self = allocate(1, sizeof *self);
    self->aggregates = plan->extras->aggregates;
    self->has_cells = plan->gives_cells;
    self->cells = tally_new(self->aggregates, workers, usual_tally_sizes);
    if (self->aggregates->group_count > 0)
        self->groups = group_set_new(self->aggregates->group_count, workers);
    self->depth = self->shallowest = depths->is_range ? (unsigned)depths->high : OWN_DEPTHS;
    self->deepest = depths->is_range ? (unsigned)depths->low : OWN_DEPTHS;
    return self;
}

static void add(void *state, unsigned worker, const fold_rows *added)
{
    const counts *self = state;
    const cell_columns *cells = &added->rows->results.cells;
    if (self->groups)
        group_set_add(self->groups, self->cells, worker, added->groups, cells, added->measures,
                      added->first, added->end);
    else
        tally_add(self->cells, worker, cells, added->measures, added->first, added->end);
}

static void flush(void *state, unsigned worker, bool is_done)
{
    tally_flush(((counts *)state)->cells, worker, is_done);
}

static bool finish(void *state, problem *why)
{
    (void)why;
    counts *self = state;
    tally_finish(self->cells);
    if (self->groups) {
        self->group_count =
            group_set_finish(self->groups, self->cells, self->aggregates, &self->sorted);
        self->cells = NULL;
    }
    return true;
}

/* One partition at one depth, or some whole groups. */
typedef struct {
    const counts *whole;
    roll_up reading;
    const group_cells *group, *last_group;
    void *empty_total;     /* of a table with no rows */
    buffer fields, digits; /* of a batch's groups and aggregates */
} count_piece;

static void begin_group(count_piece *self, unsigned depth)
{
    roll_up_begin_entries(&self->reading, self->whole->aggregates, self->group->entries,
                          self->group->count, depth);
}

static bool cut_groups(counts *self, count_piece *piece)
{
    if (self->group == self->group_count)
        return false;
    piece->group = &self->sorted[self->group];
    for (size_t cells = 0;
         cells < usual_tally_sizes.partition_cells && self->group < self->group_count;)
        cells += self->sorted[self->group++].count;
    piece->last_group = &self->sorted[self->group - 1];
    begin_group(piece, self->shallowest);
    return true;
}

static bool cut(void *state, void *each)
{
    counts *self = state;
    count_piece *piece = each;
    piece->whole = self;
    if (self->groups)
        return cut_groups(self, piece);
    const size_t partitions = tally_partition_count(self->cells);
    if (self->depth > self->deepest || (partitions == 0 && self->has_cells))
        return false;
    if (partitions > 0) {
        roll_up_begin(&piece->reading, self->cells, self->partition++, self->depth);
    } else {
        piece->empty_total = allocate(1, entry_size(self->aggregates));
        roll_up_begin_entries(&piece->reading, self->aggregates, piece->empty_total, 1,
                              self->depth);
    }
    if (self->partition == partitions) {
        self->partition = 0;
        self->depth++;
    }
    return true;
}

static const tally_entry *next_entry(count_piece *self, qb_cell *cell)
{
    const tally_entry *entry;
    while (!(entry = roll_up_next(&self->reading, cell)) && self->group) {
        const bool is_deepest = self->reading.depth == self->whole->deepest;
        if (is_deepest && self->group == self->last_group)
            break;
        self->group += is_deepest;
        begin_group(self, is_deepest ? self->whole->shallowest : self->reading.depth + 1);
    }
    return entry;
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
    aggregate_set *set = self->whole->aggregates;
    const size_t most = BATCH_ROWS * (set->use_count + 1);
    field *value = (void *)buffer_reserve(&self->fields,
                                          (most + BATCH_ROWS * set->group_count) * sizeof *value);
    char *digits = buffer_reserve(&self->digits, most * DECIMAL_WIDTH);
    uint64_t left_out = 0;
    qb_cell cell;
    out->geometry = self->whole->has_cells ? GEOMETRY_CELL : GEOMETRY_NONE;
    if (set->use_count == 0 && !self->group && set->min_count == NO_DECIMAL &&
        self->reading.depth == OWN_DEPTHS) {
        out->count = roll_up_next_counts(&self->reading, &out->cells, out->numbers[ROW_COUNTS].low);
        number_put(&out->numbers[WEIGHTS], 0, index_of(NO_DECIMAL));
        return;
    }
    for (const tally_entry *entry; out->count < BATCH_ROWS && (entry = next_entry(self, &cell));) {
        const char *states = entry_states(entry);
        const decimal weight = set->has_weight ? aggregates_result(set, states, 0) : NO_DECIMAL;
        if (set->min_count != NO_DECIMAL &&
            decimal_is_less(weight != NO_DECIMAL ? weight : decimal_of(entry_rows(entry), 0),
                            set->min_count)) {
            left_out++;
            continue;
        }
        const size_t i = out->count++;
        cell_put(&out->cells, i, cell);
        out->numbers[ROW_COUNTS].low[i] = entry_rows(entry);
        number_put(&out->numbers[WEIGHTS], i, index_of((uint128)weight));
        if (self->group) {
            group_read_values(self->group->values, set->group_count, value);
            out->groups[i] = value;
            value += set->group_count;
        }
        out->attached[i] = value;
        for (size_t use = set->has_weight; use < set->use_count; use++)
            *value++ = print_field(&digits, aggregates_result(set, states, use));
        /* A plot needs this to merge means. It is no column, so it comes after them all. */
        if (set->colored && set->colored->kind->weight)
            *value++ =
                print_field(&digits, set->colored->kind->weight(states + set->colored->offset));
    }
    if (left_out > 0)
        set->left_out += left_out;
}

static void end_piece(void *piece)
{
    count_piece *self = piece;
    roll_up_end(&self->reading);
    free(self->empty_total);
    buffer_free(&self->fields);
    buffer_free(&self->digits);
}

static void end(void *state)
{
    tally_free(((counts *)state)->cells);
    group_set_free(((counts *)state)->groups);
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

/* Every row is counted in the root, which is not written. */
static const operation total_operation = {
    .name = "count",
    .reads = &cell_input,
    .uses = USES_AGGREGATES,
    .depth_use = DEPTH_NOT_FOR_DEGREES,
    .gives_no_cells = true,
    .appends = &count_notation,
    .name_attached = name_aggregates,
    .map = map_to_root,
    .needs_table = true,
    .fold = &count_fold,
};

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
    .without_cells = &total_operation,
    .needs_table = true,
    .fold = &count_fold,
};
