#include "engine/stage.h"

#include "batch/evaluate.h"
#include "text/memory.h"

#include <stdlib.h>

static_assert(BATCH_ROWS == 256, "a row's number must fit a byte");

#define FOUR(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define SIXTY_FOUR(n) SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), SIXTEEN((n) + 48)

/* Where rows keep their numbers, this stands for the list of them, and spares a copy. */
static const uint8_t same_rows[BATCH_ROWS] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128),
                                              SIXTY_FOUR(192)};

/* A stage's output as a reader */

static stage *stage_of(const record_block *rows)
{
    return (stage *)rows;
}

static size_t passed_count(const stage *self)
{
    return step_passed_count(self->bound);
}

static field result_field(stage *self, size_t row, size_t column)
{
    const struct plan *plan = &self->bound->plan;
    const results *found = &self->rows->results;
    const size_t i = self->output.results[row];
    if (self->output.result_states[i] >= ROW_MISSING)
        return NULL_FIELD;
    const size_t groups = plan->extras->aggregates->group_count;
    if (column < groups)
        return found->groups[i][column];
    column -= groups;
    if (column >= plan->column_count)
        return found->attached[i] ? found->attached[i][column - plan->column_count] : NULL_FIELD;
    batch_print(self->rows, self->output.result_states);
    return field_of_result(results_column(found, i, column), plan->columns[column]->type);
}

/* The fast twin of result_field, for a whole column of attached values. */
static void read_attached(const stage *self, size_t column, span *values)
{
    const stage_output *out = &self->output;
    const span empty = padded_empty_span();
    for (size_t row = 0, count = out->records.count; row < count; row++) {
        const size_t i = out->results[row];
        const field *attached = self->rows->results.attached[i];
        const span text =
            out->result_states[i] < ROW_MISSING && attached ? attached[column].text : empty;
        const char *const starts[] = {empty.data, text.data};
        values[row] = (span){starts[text.size > 0], text.size};
    }
}

static void read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    stage *self = stage_of(rows);
    const struct plan *plan = &self->bound->plan;
    const size_t first_attached =
        passed_count(self) + plan->extras->aggregates->group_count + plan->column_count;
    if (column >= first_attached) {
        read_attached(self, column - first_attached, values);
        return;
    }
    if (column >= passed_count(self)) {
        for (size_t row = 0; row < rows->count; row++) {
            const span text = result_field(self, row, column - passed_count(self)).text;
            values[row] = text.size > 0 ? text : padded_empty_span();
        }
        return;
    }
    const uint8_t *sources = self->output.sources;
    span all[BATCH_ROWS];
    self->input->reader->read_column(self->input, column, is_free_text,
                                     sources == same_rows ? values : all);
    for (size_t row = 0; sources != same_rows && row < rows->count; row++)
        values[row] = all[sources[row]];
}

/* The input's values last only until it is asked again, so it is asked for them all at once. */
static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    stage *self = stage_of(rows);
    const size_t passed = passed_count(self);
    uint32_t *wanted = (void *)buffer_reserve(&self->output.wanted, count * sizeof *wanted);
    field *given = (void *)buffer_reserve(&self->output.fields, count * sizeof *given);
    size_t wanted_count = 0;
    for (size_t i = 0; i < count; i++)
        if (columns[i] < passed)
            wanted[wanted_count++] = columns[i];
    if (wanted_count > 0)
        self->input->reader->read_row(self->input, self->output.sources[row], wanted, wanted_count,
                                      given);
    for (size_t i = 0; i < count; i++)
        values[i] = columns[i] < passed ? *given++ : result_field(self, row, columns[i] - passed);
}

static size_t read_late_fields(record_block *rows, size_t row, const late_field **values)
{
    const stage *self = stage_of(rows);
    record_block *input = self->input;
    return input ? records_late_fields(input, self->output.sources[row], values) : 0;
}

static bool read_feature(record_block *rows, size_t row, span *before, span *after)
{
    const stage *self = stage_of(rows);
    return self->input->reader->read_feature(self->input, self->output.sources[row], before, after);
}

static span row_text(const record_block *rows, size_t row)
{
    stage *self = stage_of(rows);
    if (self->input)
        return self->input->reader->row_text(self->input, self->output.sources[row]);
    if (self->bound->plan.column_count == 0)
        return padded_empty_span();
    batch_print(self->rows, self->output.result_states);
    return results_text(&self->rows->results, self->output.results[row]);
}

static uint64_t row_line(const record_block *rows, size_t row)
{
    (void)rows, (void)row;
    return 0;
}

/* Whether the request ends with all the step's results in their order, and those are CSV already.
 */
static bool can_echo_results(const stage *self, const echo_request *wanted, size_t passed_wanted)
{
    const struct plan *plan = &self->bound->plan;
    const size_t count = wanted->count - passed_wanted;
    bool can = count == schema_count(&self->next->bound->columns) - passed_count(self);
    for (size_t i = 0; can && i < count; i++)
        can = wanted->columns[passed_wanted + i] == passed_count(self) + i;
    if (plan->column_count == 0)
        return can && self->rows->results.has_attached_csv && wanted->delimiter != ' ';
    return can && count == plan->column_count && plan->separator == wanted->delimiter &&
           span_has(SPAN(",;|\t"), wanted->delimiter) && !plan->has_free_text;
}

/* Each row's echo becomes its `left` text and then its results. A step that has results drops no
 * rows, so they are in the rows' order. */
static void join_echoes(stage *self, const span *left, char lead)
{
    stage_output *out = &self->output;
    const results *found = &self->rows->results;
    const bool is_printed = self->bound->plan.column_count > 0;
    batch_print(self->rows, out->result_states);
    const size_t count = out->records.count, stride = found->stride;
    out->echo_size += count * (is_printed ? stride : 1);
    for (size_t row = 0; !is_printed && row < count; row++)
        out->echo_size += found->attached_csv[row].size;
    char *to = buffer_reserve(&out->echo_text, out->echo_size);
    /* Both forms of the results end with a delimiter, which is no part of an echo. */
    for (size_t row = 0; !is_printed && row < count; row++) {
        char *const start = to, *const middle = copy_padded(to, left[row]);
        *middle = lead;
        to = copy_padded(middle + (lead != 0), found->attached_csv[row]);
        out->echoes[row] = span_between(start, to - 1);
    }
    if (!is_printed)
        return;
    const char *slot = results_slot(found, 0);
    self->rows->kernel->join_rows(left, lead, NULL, (printed_slots){slot, stride, found->ends},
                                  count, to);
    for (size_t row = 0; row < count; row++, slot += stride) {
        const size_t size = left[row].size + (lead != 0) + (size_t)(found->ends[row] - slot);
        out->echoes[row] = (span){to, size - 1};
        to += size;
    }
}

static const span *echo_csv(record_block *rows, const echo_request *wanted, size_t *size)
{
    stage *self = stage_of(rows);
    stage_output *out = &self->output;
    *size = out->echo_size;
    if (out->is_echoed)
        return out->echoes;
    echo_request of_input = *wanted;
    for (of_input.count = 0;
         of_input.count < wanted->count && wanted->columns[of_input.count] < passed_count(self);)
        of_input.count++;
    of_input.is_whole_row &= self->bound->hidden_count == 0;
    of_input.rest = NULL;
    const bool wants_results = of_input.count < wanted->count;
    if (wants_results && !can_echo_results(self, wanted, of_input.count))
        return NULL;
    const bool has_left = of_input.count > 0;
    const span *left = has_left ? records_echo(self->input, &of_input, size) : NULL;
    if (has_left && !left)
        return NULL;
    if (!has_left || !wants_results || out->sources != same_rows) {
        *size = 0;
        for (size_t row = 0; row < out->records.count; row++) {
            out->echoes[row] = has_left ? left[out->sources[row]] : padded_empty_span();
            *size += out->echoes[row].size;
        }
        left = out->echoes;
    } else if (wanted->rest && self->bound->plan.column_count > 0) {
        const results *found = &self->rows->results;
        batch_print(self->rows, out->result_states);
        *wanted->rest = (printed_slots){results_slot(found, 0), found->stride, found->ends};
        return left;
    }
    out->echo_size = *size;
    if (wants_results)
        join_echoes(self, left, (char)(has_left ? wanted->delimiter : 0));
    out->is_echoed = true;
    *size = out->echo_size;
    return out->echoes;
}

static const struct reader output_reader = {.name = "step",
                                            .read_column = read_column,
                                            .read_row = read_row,
                                            .read_late_fields = read_late_fields,
                                            .read_feature = read_feature,
                                            .row_text = row_text,
                                            .row_line = row_line,
                                            .echo_csv = echo_csv};

/* From one stage to the next */

static void open_output(stage *self, size_t count)
{
    const record_block *input = self->input;
    self->output.records = (record_block){.reader = &output_reader,
                                          .source = input ? input->source : NULL,
                                          .explains = self->rows->explains,
                                          .text = input ? input->text : SPAN(""),
                                          .count = count,
                                          .has_late_fields = input && input->has_late_fields};
    self->output.is_echoed = false;
    self->output.echo_size = 0;
}

static void take_cells(stage *self, const stage *before)
{
    const cell_columns *given = &before->rows->results.cells;
    const uint8_t *chosen = before->output.results;
    batch *rows = self->rows;
    if (chosen == same_rows && rows->count > BATCH_ROWS / 4)
        rows->cells = *given;
    else
        for (size_t row = 0; row < rows->count; row++)
            cell_put(&rows->cells, row, cell_at(given, chosen[row]));
}

static void take_first_rows(stage *self, const stage *before)
{
    const uint8_t *sources = before->output.sources;
    self->first_rows = sources == same_rows ? before->first_rows : self->own_first_rows;
    for (size_t row = 0; sources != same_rows && row < self->rows->count; row++)
        self->own_first_rows[row] = before->first_rows[sources[row]];
}

/* A row that is off the grid has no cell, so it is evaluated as a missing one. It then gets its
 * state back, unless the step leaves it out. */
static void evaluate_output(stage *self, stage *before)
{
    batch *rows = self->rows;
    const uint8_t *chosen = before->output.results, *states = before->output.result_states;
    uint8_t gathered[BATCH_ROWS] = {0};
    self->input = &before->output.records;
    binding_fill_batch(&self->bound->binding, self->input, rows);
    const size_t count = rows->count;
    for (size_t row = 0; chosen != same_rows && row < count; row++)
        gathered[row] = states[chosen[row]];
    const uint8_t *earlier = chosen == same_rows ? states : gathered;
    for (size_t row = 0; row < count; row++)
        rows->states[row] = earlier[row] == ROW_OFF_GRID  ? ROW_MISSING
                            : earlier[row] == ROW_OUTSIDE ? ROW_OK
                                                          : earlier[row];
    take_first_rows(self, before);
    if (rows->plan->takes_earlier_cell)
        take_cells(self, before);
    batch_evaluate(rows);
    if (rows->plan->op->fold || rows->plan->op->selects_rows)
        return;
    for (size_t row = 0; row < count; row++)
        rows->states[row] = earlier[row] == ROW_OFF_GRID && rows->states[row] == ROW_MISSING
                                ? ROW_OFF_GRID
                                : rows->states[row];
}

/* A filter drops the rows that are outside. Its bad and missing rows go on to the last stage, which
 * leaves them out, so that all faults are reported in the order of their rows. */
static void pass_mapped_rows(stage *self)
{
    stage_output *out = &self->output;
    const batch *rows = self->rows;
    size_t count = rows->count;
    out->sources = same_rows;
    if (rows->plan->op->selects_rows) {
        count = 0;
        for (size_t row = 0; row < rows->count; row++) {
            out->own_sources[count] = (uint8_t)row;
            count += rows->states[row] != ROW_OUTSIDE;
        }
        out->sources = out->own_sources;
    }
    out->results = out->sources;
    out->result_states = rows->states;
    open_output(self, count);
    evaluate_output(self->next, self);
}

stage *stage_advance(stage *self)
{
    for (; self->next && !self->rows->plan->op->fold && !batch_uses_cursor(self->rows);
         self = self->next)
        pass_mapped_rows(self);
    return self;
}

void stage_start_pipeline(stage *self)
{
    self->input = NULL;
    self->first_rows = same_rows;
    batch_clear(self->rows);
}

void stage_note_results(stage *self, size_t first, size_t row)
{
    const size_t count = self->rows->results.count - first;
    memset(self->output.own_sources + first, (int)row, count);
    memset(self->output.own_states + first, ROW_OK, count);
}

void stage_add_empty_result(stage *self, size_t row)
{
    results *found = &self->rows->results;
    const size_t i = found->count++;
    cell_put(&found->cells, i, (qb_cell){0});
    self->output.own_sources[i] = (uint8_t)row;
    self->output.own_states[i] =
        row_is_good(self->rows, row) ? ROW_MISSING : self->rows->states[row];
}

stage *stage_pass_results(stage *self)
{
    stage_output *out = &self->output;
    out->sources = self->rows->plan->op->fold ? same_rows : out->own_sources;
    out->results = same_rows;
    out->result_states = out->own_states;
    open_output(self, self->rows->results.count);
    evaluate_output(self->next, self);
    return stage_advance(self->next);
}

const stage *stage_find_cause(const stage *self, size_t *row)
{
    for (const stage *before; (before = self->previous); self = before) {
        if (before->output.result_states[before->output.results[*row]] != self->rows->states[*row])
            break;
        *row = before->output.sources[*row];
    }
    return self;
}

const stage *stage_find_filter(const stage *self, size_t *row)
{
    const stage *first = NULL;
    for (size_t own = *row;; self = self->previous) {
        if (self->rows->plan->op->selects_rows && !row_is_good(self->rows, own)) {
            first = self;
            *row = own;
        }
        if (!self->bound->follows_filter)
            return first;
        own = self->previous->output.sources[own];
    }
}

stage *stages_new(const bound_step *steps, size_t count, const struct kernel *kernel)
{
    stage *stages = allocate(count, sizeof *stages);
    for (size_t i = 0; i < count; i++) {
        stages[i].bound = &steps[i];
        stages[i].previous = i > 0 ? &stages[i - 1] : NULL;
        stages[i].next = i + 1 < count ? &stages[i + 1] : NULL;
        stages[i].rows = batch_new(kernel);
        stages[i].first_rows = same_rows;
    }
    return stages;
}

void stages_use_plans(stage *first)
{
    for (stage *each = first; each; each = each->next)
        batch_use_plan(each->rows, &each->bound->plan);
}

void stages_free(stage *first)
{
    for (stage *each = first; each; each = each->next) {
        batch_free(each->rows);
        measure_reader_free(&each->measures);
        buffer_free(&each->output.wanted);
        buffer_free(&each->output.fields);
        buffer_free(&each->output.echo_text);
    }
    free(first);
}
