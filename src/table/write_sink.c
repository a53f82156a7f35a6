/* The sink that writes each row of a table with its results. */
#include "table/sink.h"

#include "table/layout.h"

static bool begin(table_job *tables)
{
    const table_input *input = &tables->input;
    return table_layout_make(&tables->layout, input, true, tables->out->why) &&
           delivery_begin(tables->out, &tables->layout);
}

/* NULL if the row expects nothing. */
static const span *expectation_of(const table_worker *self, size_t row)
{
    const span *text = &self->rows->columns[KEY_EXPECT].fields[row];
    if (!has_key(self->input->head.binding.keys, KEY_EXPECT))
        return NULL;
    return (text->size > 0 && is_digit(text->data[0])) || !is_missing_value(*text) ? text : NULL;
}

/* The end of the run of plain rows that starts here. An expect that is met to the letter is plain.
 */
static size_t find_plain_end(table_worker *self, size_t row)
{
    const batch *rows = self->rows;
    const bool is_strict = self->emitter.delivery->options.is_strict;
    const size_t end = batch_find_state(rows, row, is_strict ? ROW_MISSING : ROW_ERROR);
    if (!has_key(self->input->head.binding.keys, KEY_EXPECT))
        return end;
    for (; row < end; row++) {
        const span *expected = expectation_of(self, row);
        if (!expected && is_strict)
            break;
        if (expected && (rows->states[row] == ROW_MISSING || rows->plan->column_count > 1 ||
                         !span_equals(*expected, results_text(&rows->results, row))))
            break;
        self->emitter.made->counts.expected += expected != NULL;
    }
    return row;
}

/* The fast twin of row_emitter_emit, for rows that have one result and nothing to note. */
static void write_plain_rows(table_worker *self, size_t first, size_t end)
{
    row_block block = {.first = first,
                       .end = end,
                       .records = &self->records,
                       .source = EACH_ITS_OWN,
                       .found = &self->rows->results,
                       .states = self->rows->states};
    table_count_plain_rows(self, first, end);
    for (; block.first < end; block.first = block.end) {
        if (self->rows->plan->op->selects_rows) {
            while (block.first < end && !row_is_good(self->rows, block.first))
                block.first++;
            block.end = smaller(batch_find_state(self->rows, block.first, ROW_OFF_GRID), end);
        }
        if (block.first == end)
            break;
        row_emitter_note_results(&self->emitter, self->rows->plan, &block);
        row_emitter_write(&self->emitter, &block);
    }
}

static void take(table_worker *self)
{
    batch *rows = self->rows;
    const bool has_plain_rows = !batch_uses_cursor(rows) && !self->emitter.delivery->plot;
    for (size_t row = 0; row < rows->count && !self->emitter.is_stopped; row++) {
        const size_t end = has_plain_rows ? find_plain_end(self, row) : row;
        if (end > row)
            write_plain_rows(self, row, end);
        row = end;
        if (row < rows->count)
            row_emitter_emit(&self->emitter,
                             &(evaluated_row){.item = row,
                                              .rows = rows,
                                              .row = row,
                                              .records = &self->records,
                                              .expected = expectation_of(self, row),
                                              .is_unwritten = rows->plan->op->selects_rows &&
                                                              !row_is_good(rows, row)});
    }
    row_emitter_flush_if_full(&self->emitter);
}

const struct sink write_sink = {.begin = begin, .take = take};
