#include "engine/report.h"

#include "text/print.h"

/* For a number, an operation, a status and punctuation. */
enum { PLAIN_ROW_ROOM = 64 };

bool report_layout_make(row_layout *self, buffer *columns, const struct job *job, problem *why)
{
    *self = (row_layout){.is_full_report = !job->keep,
                         .delimiter = job->output_delimiter,
                         .escaping = job->escaping};
    const bool ok = report_columns_read(job->keep, &self->columns, columns, why);
    self->attached_count = schema_count(&self->columns);
    return ok;
}

static bool has_plain_sheet_rows(const delivery *to, const report_column *columns)
{
    const row_layout *layout = to->layout;
    return layout->kept_count > 0 && layout->attached_count == 3 &&
           columns[0].kind == REPORT_RESULT && columns[1].kind == REPORT_STATUS &&
           columns[2].kind == REPORT_MESSAGE && span_has(SPAN(",;|\t"), layout->delimiter) &&
           !to->baseline_needs_names;
}

void report_writer_init(report_writer *self, row_emitter *emitter, const report_column *columns)
{
    const delivery *to = emitter->delivery;
    const struct job *job = to->job;
    buffer_printf(&self->id, "%s%s", job->name ? job->name : "", job->name ? ":" : "");
    self->columns = columns;
    self->emitter = emitter;
    self->has_plain_rows =
        job->writer == &csv_writer && !job->plot && !to->options.shows_working &&
        (job->inputs ? has_plain_sheet_rows(to, columns)
                     : !job->keep && job->output_delimiter == ',' &&
                           !csv_may_be_formula(self->id.data[0]) &&
                           !to->options.kernel->needs_quotes(buffer_span(&self->id), ','));
}

void report_writer_free(report_writer *self)
{
    buffer_free(&self->id);
    buffer_free(&self->fields);
}

/* It lasts until the next call. */
static span numbered_id(report_writer *self, uint64_t number)
{
    char *digits = buffer_reserve(&self->id, INTEGER_WIDTH);
    return span_between(self->id.data, print_integer(digits, number));
}

static span id_of(report_writer *self, size_t item)
{
    const query_block *block = self->queries;
    const query *asked = query_at(block->list, block->first + item);
    return query_has(block->list, asked, KEY_ID)
               ? query_text(block->list, asked, KEY_ID)
               : numbered_id(self, block->numbered + block->first + item + 1);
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

/* The query's own value, or else the job's if the query has a use for that. */
static field key_field(const report_writer *self, const query *asked, key which)
{
    const key_texts *defaults = &self->kind->steps->step->values;
    const struct plan *plan = &self->kind->steps->plan;
    if (query_has(self->queries->list, asked, which))
        return (field){query_text(self->queries->list, asked, which), FIELD_TEXT};
    const key_set used = plan->op ? plan->fixed | (plan->op->keys & KEY_BIT(KEY_TO)) : 0;
    return has_key(used & defaults->given, which) ? (field){defaults->text[which], FIELD_TEXT}
                                                  : NULL_FIELD;
}

static const struct plan *last_plan(const report_writer *self, const query_kind *kind)
{
    return &kind->steps[self->emitter->delivery->job->step_count - 1].plan;
}

static field result_column_field(const report_writer *self, const row_block *rows, size_t row,
                                 span name)
{
    const struct plan *plan = last_plan(self, self->kind);
    for (size_t i = 0; row_has_result(rows, row) && i < plan->column_count; i++)
        if (span_is(name, plan->columns[i]->name))
            return field_of_result(results_column(rows->found, row, i), plan->columns[i]->type);
    return NULL_FIELD;
}

static field field_of(report_writer *self, report_column column, size_t item, const row_block *rows,
                      span message)
{
    const query *asked = query_at(self->queries->list, self->queries->first + item);
    switch (column.kind) {
    case REPORT_ID:
        return (field){id_of(self, item), FIELD_TEXT};
    case REPORT_OP:
        return (field){buffer_span(&self->kind->op_name), FIELD_TEXT};
    case REPORT_INPUT:
        return (field){buffer_part(&self->queries->list->echoes, asked->echo), FIELD_TEXT};
    case REPORT_RESULT:
        return result_field(rows, rows->first);
    case REPORT_STATUS:
        return (field){status_name(row_status(rows, rows->first)), FIELD_TEXT};
    case REPORT_MESSAGE:
        return (field){message, FIELD_TEXT};
    case REPORT_KEY:
        return key_field(self, asked, column.key);
    case REPORT_NOTE: {
        const span text = query_note_text(self->queries->list, asked, column.name);
        return text.size > 0 ? (field){text, FIELD_TEXT} : NULL_FIELD;
    }
    default:
        return result_column_field(self, rows, rows->first, column.name);
    }
}

void report_write(report_writer *self, size_t item, const row_block *rows, span message)
{
    const size_t count = self->emitter->delivery->layout->attached_count;
    field *values = (void *)buffer_reserve(&self->fields, count * sizeof *values);
    row_block one = *rows;
    one.attached = values;
    one.records = self->sheet_rows;
    one.source = item;
    for (; one.first < rows->end; one.first++) {
        one.end = one.first + 1;
        for (size_t i = 0; i < count; i++)
            values[i] = field_of(self, self->columns[i], item, &one, message);
        row_emitter_write(self->emitter, &one);
    }
}

static inline char *add_mark(char *to, char mark, bool is_wanted)
{
    *to = mark;
    return to + is_wanted;
}

/* Copies of what each plain row needs, which the compiler can keep while text is being written. */
typedef struct {
    query_list list;
    const struct kernel *kernel;
    buffer *out;
    uint64_t expected;
} plain_writer;

/* Gives a query's result if it has just one, and nothing to note. Otherwise the text has no data.
 */
WRITER_STEP span plain_result(const plain_writer *self, const query *asked, const query_form *form,
                              placement place)
{
    const batch *rows = place.kind->plain_batch;
    if (!rows || form->fault.size > 0 || rows->states[place.row] > ROW_OFF_GRID)
        return (span){0};
    const span result = results_text(&rows->results, place.row);
    const bool is_unmet = has_key(form->keys, KEY_EXPECT) &&
                          !span_equals(query_label(&self->list, asked, form->expect_slot), result);
    return result.data[0] == ' ' || is_unmet ? (span){0} : result;
}

/* Adds the result, the status and an empty message. */
WRITER_STEP void end_plain_row(plain_writer *self, char *to, const query_form *form, span result,
                               placement place, char delimiter)
{
    const span status = status_name(place.kind->plain_batch->states[place.row]);
    to = add_mark(copy_padded(add_mark(to, delimiter, true), result), delimiter, true);
    memcpy(to, status.data, STATUS_WIDTH - 1);
    buffer_set_end(self->out, add_mark(add_mark(to + status.size, delimiter, true), '\n', true));
    self->expected += has_key(form->keys, KEY_EXPECT);
}

/* For a full report's row that has nothing to quote but its input. False if this is not one. The id
 * that it has by default is `id_start` and then two digits, unless `id_end` is 100 or more. */
WRITER_STEP bool write_plain_row(plain_writer *self, const query *asked, span id_start,
                                 unsigned id_end, placement place)
{
    const query_form *form = query_form_of(&self->list, asked);
    const span result = plain_result(self, asked, form, place);
    const span input = buffer_part(&self->list.echoes, asked->echo);
    /* Queries with an id and without may come at random, so there is no branch on that. */
    const bool has_id = has_key(form->keys, KEY_ID);
    const span ids[] = {id_start, query_label(&self->list, asked, form->id_slot)};
    const span id = ids[has_id];
    const bool is_quoted = !form->has_only_words && self->kernel->needs_quotes(input, ',');
    if (!result.data || (is_quoted && span_has(input, '"')) || csv_may_be_formula(id.data[0]) ||
        (!form->has_only_words && self->kernel->needs_quotes(id, ',')))
        return false;

    const span op = {place.kind->op_name.data, place.kind->op_name.size};
    char *to = copy_padded(
        buffer_reserve(self->out, id.size + input.size + result.size + PLAIN_ROW_ROOM), id);
    to[0] = (char)('0' + id_end / 10);
    to[1] = (char)('0' + id_end % 10);
    to += 2 * (size_t)(!has_id & (id_end < 100));
    to = copy_padded(add_mark(to, ',', true), op);
    to = add_mark(add_mark(to, ',', true), '"', is_quoted);
    end_plain_row(self, add_mark(copy_padded(to, input), '"', is_quoted), form, result, place, ',');
    return true;
}

/* The same for a sheet's row, whose own columns are copied as they were read. */
WRITER_STEP bool write_plain_sheet_row(plain_writer *self, const query *asked, span echo,
                                       char delimiter, placement place)
{
    const query_form *form = query_form_of(&self->list, asked);
    const span result = plain_result(self, asked, form, place);
    if (!result.data)
        return false;
    char *to = buffer_reserve(self->out, echo.size + result.size + PLAIN_ROW_ROOM);
    end_plain_row(self, copy_padded(to, echo), form, result, place, delimiter);
    return true;
}

/* Each loop is a function of its own, so that it has the registers to itself. */
#define ROW_LOOP static __attribute__((noinline, flatten))

ROW_LOOP size_t write_plain_list_rows(report_writer *self, plain_writer writer, size_t item,
                                      const placement *places, size_t count)
{
    const size_t first = self->queries->first + item;
    const query *queries = query_at(&writer.list, first);
    const uint64_t first_number = self->queries->numbered + first + 1;
    size_t done = 0;
    /* A hundred numbers differ only in their last two digits, so the rest is printed once. */
    for (size_t end = 0; done == end && done < count;) {
        const uint64_t number = first_number + done;
        const span id_start = numbered_id(self, number < 100 ? number : number / 100);
        unsigned id_end = number < 100 ? 100 : (unsigned)(number % 100);
        end = smaller(count, done + (number < 100 ? 1 : 100 - id_end));
        while (done < end &&
               write_plain_row(&writer, &queries[done], id_start, id_end++, places[done]))
            done++;
    }
    self->emitter->chunk->counts.expected += writer.expected;
    return done;
}

ROW_LOOP size_t write_plain_sheet_rows(report_writer *self, plain_writer writer, size_t item,
                                       const placement *places, size_t count)
{
    const row_layout *layout = self->emitter->delivery->layout;
    const span *echoes = self->sheet_rows->reader == &csv_reader
                             ? row_layout_echo(layout, self->sheet_rows, NULL, &(size_t){0})
                             : NULL;
    size_t done = 0;
    while (echoes && done < count &&
           write_plain_sheet_row(&writer, query_at(&writer.list, item + done), echoes[item + done],
                                 layout->delimiter, places[done]))
        done++;
    self->emitter->chunk->counts.expected += writer.expected;
    return done;
}

size_t report_write_plain_rows(report_writer *self, size_t item, const placement *places,
                               size_t count)
{
    if (!self->has_plain_rows)
        return 0;
    const delivery *to = self->emitter->delivery;
    chunk_output *chunk = self->emitter->chunk;
    buffer *out = delivery_compares_apart(to) ? &chunk->compared : &chunk->output;
    const plain_writer writer = {
        .list = *self->queries->list, .kernel = to->options.kernel, .out = out};
    const size_t done = (self->sheet_rows ? write_plain_sheet_rows : write_plain_list_rows)(
        self, writer, item, places, count);
    chunk->counts.written += done;
    for (size_t i = 0; to->baseline_needs_sources && i < done; i++)
        row_emitter_note_source(self->emitter, last_plan(self, places[i].kind));
    return done;
}
