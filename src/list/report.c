#include "list/report.h"

#include "text/print.h"

/* For a number, an operation, a status and punctuation. */
enum { PLAIN_ROW_ROOM = 64 };

void report_layout_make(row_layout *self, const struct job *job)
{
    static const column_type types[REPORT_COLUMNS] = {[REPORT_INPUT] = COLUMN_REMARK,
                                                      [REPORT_RESULT] = COLUMN_RESULT,
                                                      [REPORT_MESSAGE] = COLUMN_REMARK};
    *self = (row_layout){.attached_count = job->report_column_count,
                         .delimiter = job->output_delimiter,
                         .escape_formulas = job->escape_formulas};
    for (size_t i = 0; i < job->report_column_count; i++) {
        const report_column column = job->report_columns[i];
        schema_add(&self->columns, span_of(report_column_names[column]), types[column]);
    }
}

void report_worker_init(list_worker *self)
{
    const delivery *to = self->emitter.delivery;
    const struct job *job = to->job;
    buffer_printf(&self->id, "%s%s", job->name ? job->name : "", job->name ? ":" : "");
    self->has_plain_rows = job->kind == JOB_REPORT && job->writer == &csv_writer && !job->keep &&
                           !job->plot && job->output_delimiter == ',' &&
                           !csv_may_be_formula(self->id.data[0]) &&
                           !to->options.kernel->needs_quotes(buffer_span(&self->id), ',');
}

void report_worker_free(list_worker *self)
{
    buffer_free(&self->id);
    buffer_free(&self->fields);
    buffer_free(&self->printable);
}

static span id_of(list_worker *self, size_t item)
{
    const query *asked = query_at(&self->list, item);
    if (has_key(asked->keys, KEY_ID))
        return query_label(&self->list, asked, KEY_ID);
    char *number = buffer_reserve(&self->id, INTEGER_WIDTH);
    return span_between(self->id.data, print_integer(number, self->numbered + item + 1));
}

/* A result with no text in any column is empty, not a row of spaces. */
static field result_field(const row_block *rows, size_t row)
{
    if (!row_has_result(rows, row))
        return NULL_FIELD;
    span text = results_text(rows->found, row);
    if (text.size < rows->found->column_count)
        text.size = 0;
    return (field){text, FIELD_TEXT};
}

void report_write(row_emitter *worker, size_t item, const row_block *rows, span message)
{
    list_worker *self = (list_worker *)worker;
    const struct job *job = worker->delivery->job;
    for (size_t row = rows->first; row < rows->end; row++) {
        const field all[REPORT_COLUMNS] = {
            [REPORT_ID] = {id_of(self, item), FIELD_TEXT},
            [REPORT_OP] = {buffer_span(&self->cached->op_name), FIELD_TEXT},
            [REPORT_INPUT] = {buffer_part(&self->list.echoes, query_at(&self->list, item)->echo),
                              FIELD_TEXT},
            [REPORT_RESULT] = result_field(rows, row),
            [REPORT_STATUS] = {status_name(row_status(rows, row)), FIELD_TEXT},
            [REPORT_MESSAGE] = {message, FIELD_TEXT},
        };
        field *values =
            (void *)buffer_reserve(&self->fields, job->report_column_count * sizeof *values);
        for (size_t i = 0; i < job->report_column_count; i++)
            values[i] = all[job->report_columns[i]];
        row_block one = *rows;
        one.first = row;
        one.end = row + 1;
        one.attached = values;
        row_emitter_write(worker, &one);
    }
}

static inline char *add_mark(char *to, char mark, bool is_wanted)
{
    *to = mark;
    return to + is_wanted;
}

/* For a full report's row that has one result, nothing to note, and
 * nothing to quote but its input. False if this is not one. */
static inline bool write_plain_row(list_worker *self, size_t item, placement place, buffer *out)
{
    const query *asked = query_at(&self->list, item);
    const batch *rows = place.cached->rows;
    if (!place.cached->is_plain || asked->fault.size > 0 || rows->states[place.row] > ROW_OFF_GRID)
        return false;
    const row_state state = rows->states[place.row];
    const span result = results_text(&rows->results, place.row);
    const span input = buffer_part(&self->list.echoes, asked->echo);
    const span id = query_label(&self->list, asked, KEY_ID);
    const bool has_id = has_key(asked->keys, KEY_ID), expects = has_key(asked->keys, KEY_EXPECT);
    /* A good query's values hold no quote or comma, but a list of notations does. */
    const bool is_quoted = place.cached->has_list;
    if (result.data[0] == ' ' ||
        (expects && !span_equals(query_label(&self->list, asked, KEY_EXPECT), result)) ||
        (has_id && (csv_may_be_formula(id.data[0]) || rows->kernel->needs_quotes(id, ','))))
        return false;

    chunk_output *made = self->emitter.made;
    char *to =
        buffer_reserve(out, self->id.size + id.size + input.size + result.size + PLAIN_ROW_ROOM);
    if (has_id)
        to = copy_padded(to, id);
    else
        to = print_integer(copy_padded(to, (span){self->id.data, self->id.size}),
                           self->numbered + item + 1);
    *to++ = ',';
    to = copy_padded(to, (span){place.cached->op_name.data, place.cached->op_name.size});
    to = add_mark(add_mark(to, ',', true), '"', is_quoted);
    to = add_mark(add_mark(copy_padded(to, input), '"', is_quoted), ',', true);
    to = add_mark(copy_padded(to, result), ',', true);
    to = add_mark(add_mark(copy_padded(to, status_name(state)), ',', true), '\n', true);
    buffer_set_end(out, to);
    made->counts.states[state]++;
    made->counts.written++;
    made->counts.expected += expects;
    return true;
}

size_t report_write_plain_rows(list_worker *self, size_t item, const placement *places,
                               size_t count)
{
    const delivery *to = self->emitter.delivery;
    buffer *out =
        delivery_compares_apart(to) ? &self->emitter.made->compared : &self->emitter.made->output;
    size_t done = 0;
    while (self->has_plain_rows && done < count &&
           write_plain_row(self, item + done, places[done], out))
        done++;
    return done;
}
