#include "table/worker.h"

void table_add_result(buffer *out, const struct plan *plan, span result, char delimiter)
{
    if (!result.data) {
        memset(buffer_push(out, plan->column_count), delimiter, plan->column_count);
    } else if (plan->separator == delimiter) {
        char *end = copy_padded(buffer_reserve(out, result.size + 1), result);
        *end = delimiter;
        buffer_set_end(out, end + 1);
    } else {
        for (span part; span_split(&result, plan->separator, &part);)
            csv_add_field(out, part, delimiter, false);
    }
}

static void write_table_row(row_emitter *worker, size_t row, span result, row_state state,
                            span message)
{
    (void)message;
    const table_worker *self = (table_worker *)worker;
    const table_input *input = self->input;
    const char delimiter = input->job->output_delimiter;
    buffer *out = &worker->made->output;
    char *end = copy_padded(buffer_reserve(out, self->echoes[row].size + 1), self->echoes[row]);
    *end = delimiter;
    buffer_set_end(out, end + (input->layout->kept_count > 0));
    table_add_result(out, &input->plan, result, delimiter);
    if (input->job->status)
        csv_add_field(out, status_name(state), delimiter, false);
    csv_end_record(out);
}

static uint64_t line_of_row(const row_emitter *worker, size_t row, key blamed)
{
    (void)blamed;
    const table_worker *self = (const table_worker *)worker;
    return self->window_line +
           (self->index->has_quoted_line_ends
                ? span_count_line_ends((span){self->window.data, self->starts[row]})
            : self->is_regular ? row
                               : self->records[row]);
}

static void add_row_text(const row_emitter *worker, size_t row, buffer *out)
{
    buffer_add(out, table_row_text((const table_worker *)worker, row));
}

static inline void add_status(results *found, size_t i, row_state state)
{
    const span status = status_name(state);
    memcpy(found->ends[i], status.data, sizeof "off-grid");
    found->ends[i] += status.size + 1;
}

/* Writes each echo with its result. The echoes have `echo_room` bytes at most. */
static void join_results(table_worker *self, const span *echoes, size_t echo_room, size_t first,
                         size_t end)
{
    const table_input *input = self->input;
    const results *found = &self->rows->results;
    buffer *out = &self->emitter.made->output;
    const size_t count = end - first, stride = found->stride;
    const char delimiter = (char)(input->layout->kept_count > 0 ? input->job->output_delimiter : 0);
    self->emitter.made->counts.written += count;
    if (!delivery_takes_rows(self->emitter.delivery))
        return;
    char *to = buffer_reserve(out, echo_room + count * stride);
    buffer_set_end(out,
                   input->kernel->join_rows(echoes, delimiter, found->text.data + first * stride,
                                            stride, found->ends + first, count, to));
}

/* A long row is left to be written a result at a time, so that its copies stream. */
static bool write_repeated_row(row_emitter *worker, size_t row, results *found)
{
    enum { LONGEST = 4 << 10 };
    table_worker *self = (table_worker *)worker;
    span echoes[BATCH_ROWS];
    if (self->echoes[row].size > LONGEST || self->input->plan.separator == HIDDEN_SEPARATOR)
        return false;
    for (size_t i = 0; i < found->count; i++)
        echoes[i] = self->echoes[row];
    for (size_t i = 0; self->input->job->status && i < found->count; i++)
        add_status(found, i, ROW_OK);
    join_results(self, echoes, found->count * self->echoes[row].size, 0, found->count);
    return true;
}

const row_format table_format = {write_table_row, write_repeated_row, line_of_row, add_row_text};

/* The fast twin of row_emitter_emit, for rows that have one result and nothing to note. */
static void write_plain_rows(table_worker *self, size_t first, size_t end)
{
    for (size_t row = first; self->input->job->status && row < end; row++)
        add_status(&self->rows->results, row, self->rows->states[row]);
    join_results(self, self->echoes + first, self->window.size + self->rewritten.size, first, end);
}

static void tally_plain_rows(table_worker *self, size_t first, size_t end)
{
    tally_entry entries[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = first; row < end; row++) {
        entries[count] = tally_entry_of(cell_at(&self->rows->results.cells, row), 1);
        count += row_is_good(self->rows, row);
    }
    tally_add(&self->tally, entries, count);
}

static void count_plain_rows(table_worker *self, size_t first, size_t end)
{
    const batch *rows = self->rows;
    row_counts *counts = &self->emitter.made->counts;
    counts->states[ROW_OK] += end - first;
    for (size_t row = first; (row = batch_find_state(rows, row, ROW_OFF_GRID)) < end; row++) {
        counts->states[ROW_OK]--;
        counts->states[rows->states[row]]++;
    }
    if (!rows->plan->hides_root || rows->plan->op->folds || counts->wrote_root)
        return;
    const uint8_t *depths = rows->results.cells.depth;
    for (const uint8_t *at = depths + first; (at = memchr(at, 0, (size_t)(depths + end - at)));
         at++)
        counts->wrote_root |= row_is_good(rows, (size_t)(at - depths));
}

/* NULL if the row expects nothing. */
static const span *expectation_of(const table_worker *self, size_t row)
{
    const span *field = &self->rows->columns[KEY_EXPECT].fields[row];
    if (!has_key(self->input->head.binding.keys, KEY_EXPECT))
        return NULL;
    return (field->size > 0 && is_digit(field->data[0])) || !is_missing_value(*field) ? field
                                                                                      : NULL;
}

/* The end of the run of plain rows that starts here. An expect that is met to the letter is plain.
 */
static size_t find_plain_end(table_worker *self, size_t row)
{
    const batch *rows = self->rows;
    const size_t end = batch_find_state(rows, row, ROW_ERROR);
    if (!has_key(self->input->head.binding.keys, KEY_EXPECT))
        return end;
    for (; row < end; row++) {
        const span *expected = expectation_of(self, row);
        if (expected && (rows->states[row] == ROW_MISSING || rows->plan->column_count > 1 ||
                         !span_equals(*expected, results_text(&rows->results, row))))
            break;
        self->emitter.made->counts.expected += expected != NULL;
    }
    return row;
}

void table_answer_batch(table_worker *self)
{
    batch *rows = self->rows;
    const operation *op = rows->plan->op;
    const bool has_plain_rows = op->folds || (op->map && !self->emitter.delivery->plot &&
                                              rows->plan->separator != HIDDEN_SEPARATOR);
    for (size_t row = 0; row < rows->count && !self->emitter.is_stopped; row++) {
        const size_t end = has_plain_rows ? find_plain_end(self, row) : row;
        if (end > row) {
            (op->folds ? tally_plain_rows : write_plain_rows)(self, row, end);
            count_plain_rows(self, row, end);
            row = end;
        }
        if (row < rows->count)
            row_emitter_emit(
                &self->emitter,
                &(evaluated_row){
                    .item = row, .rows = rows, .row = row, .expected = expectation_of(self, row)});
    }
    row_emitter_flush_if_full(&self->emitter);
}
