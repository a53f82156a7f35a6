#include "output/row_emitter.h"

#include "check/case_name.h"
#include "output/expectation.h"
#include "output/shared_answer.h"
#include "plot/marks.h"
#include "query/evaluate.h"

enum { FULL_SIZE = 1 << 20 };

/* A longer row is repeated for one result at a time, so that its copies stream. */
enum { LONGEST_REPEATED_ROW = 4 << 10 };

/* A row with few results is not worth holding, and one with many is worth more threads. */
enum { FEW_RESULTS = 16, MANY_RESULTS = 1 << 16 };

void row_emitter_begin(row_emitter *self, unsigned slot, pipeline_turn *turn)
{
    self->made = &self->outputs[slot];
    self->turn = turn;
    self->noted = 0;
    if (self->output_encoder.layout)
        return;
    const delivery *to = self->delivery;
    self->output_encoder = (row_encoder){
        .writer = to->job->writer, .layout = to->layout, .kernel = to->options.kernel};
    self->baseline_encoder = self->output_encoder;
    self->baseline_encoder.writer = to->compared_as;
}

void row_emitter_end(row_emitter *self)
{
    delivery_pack(self->delivery, self->made);
}

static bool has_room_to_show(const row_emitter *self)
{
    const uint64_t most = delivery_most_row_messages(self->delivery);
    return self->noted < most && self->delivery->shown < most;
}

bool row_emitter_needs_messages(const row_emitter *self)
{
    const struct job *job = self->delivery->job;
    return job->rejects || job->on_error == ON_ERROR_STOP || has_room_to_show(self);
}

void row_emitter_flush_if_full(row_emitter *self)
{
    const chunk_output *made = self->made;
    if (self->is_stopped || made->output.size + made->compared.size + made->sources.size +
                                    made->note_text.size + made->marks.size <
                                FULL_SIZE)
        return;
    row_emitter_end(self);
    self->is_stopped = !pipeline_commit_early(self->turn);
}

/* A table's id is a column, and a query's is a label. */
static span id_of(const row_emitter *self, record_block *records, size_t row)
{
    const uint32_t id_column = self->delivery->table.id_column;
    field id = {self->query_id, FIELD_TEXT};
    if (records && id_column != NO_ID_COLUMN)
        records->source->reader->read_row(records, row, &id_column, 1, &id);
    return id.text;
}

static void name_case(row_emitter *self, const evaluated_row *asked)
{
    if (asked->rows)
        case_name_of_row(&self->message, id_of(self, asked->records, asked->row), asked->rows,
                         asked->row);
}

void row_emitter_note_source(row_emitter *self, const struct plan *plan)
{
    const source_run run = {.digit_words = plan_digit_words(plan), .rows = 1};
    memcpy(buffer_push(&self->made->sources, sizeof run), &run, sizeof run);
}

static void note_sources(row_emitter *self, const row_block *rows)
{
    buffer *out = &self->made->sources;
    const batch *asked = self->answering;
    const size_t start = out->size;
    source_run run = {.digit_words = asked ? plan_digit_words(asked->plan) : 0,
                      .rows = (uint32_t)(rows->end - rows->first)};
    buffer_push(out, sizeof run);
    if (asked && self->delivery->baseline_needs_names) {
        const size_t first = row_source(rows, rows->first);
        run.cases = rows->source == EACH_ITS_OWN ? run.rows : 1;
        case_pack_begin(out, asked->plan);
        for (size_t i = 0; i < run.cases; i++)
            case_pack_id(out, id_of(self, rows->records, first + i));
        case_pack_values(out, asked, first, run.cases);
        run.packed_size = out->size - start - sizeof run;
    }
    memcpy(out->data + start, &run, sizeof run);
}

void row_emitter_write(row_emitter *self, const row_block *rows)
{
    const delivery *to = self->delivery;
    self->made->counts.written += rows->end - rows->first;
    if (to->output)
        to->job->writer->write_rows(&self->output_encoder, rows, &self->made->output);
    if (delivery_compares_apart(to))
        to->compared_as->write_rows(&self->baseline_encoder, rows, &self->made->compared);
    if (to->baseline_needs_sources && rows->end > rows->first)
        note_sources(self, rows);
}

void row_emitter_note_results(row_emitter *self, const struct plan *plan, const row_block *rows)
{
    for (size_t i = rows->first; self->delivery->plot && i < rows->end; i++)
        if (row_evaluated(rows, i) == ROW_OK)
            marks_add_result(&self->made->marks, plan, rows->found, i);
    if (!plan->hides_root || self->made->counts.wrote_root)
        return;
    const uint8_t *depths = rows->found->cells.depth, *end = depths + rows->end;
    for (const uint8_t *at = depths + rows->first; (at = memchr(at, 0, (size_t)(end - at))); at++)
        self->made->counts.wrote_root |= row_evaluated(rows, (size_t)(at - depths)) == ROW_OK;
}

static row_outcome evaluate(const evaluated_row *asked)
{
    batch *rows = asked->rows;
    if (!rows)
        return (row_outcome){ROW_ERROR, NO_KEY, asked->fault, false};
    const bool has_cursor = batch_uses_cursor(rows) && row_is_good(rows, asked->row) &&
                            batch_begin_row(rows, asked->row);
    const row_state state = rows->states[asked->row];
    if (state == ROW_ERROR)
        return (row_outcome){state, rows->blamed[asked->row], batch_message(rows, asked->row),
                             false};
    return (row_outcome){state, NO_KEY, SPAN(""), has_cursor};
}

static void note_fault(row_emitter *self, size_t item, const row_outcome *result)
{
    const struct job *job = self->delivery->job;
    const bool is_bad = result->state >= ROW_ERROR;
    const bool is_shown = has_room_to_show(self) && delivery_shows(self->delivery, result->state);
    if (is_bad && job->on_error == ON_ERROR_STOP) {
        const location where = {NULL, self->steps->line_of(self, item, result->blamed)};
        problem_set(&self->made->failure, where, "%.*s", (int)result->message.size,
                    result->message.data);
        self->is_stopped = true;
    } else if (is_shown || (is_bad && job->rejects)) {
        buffer *text = &self->made->note_text;
        row_note *note = buffer_push(&self->made->notes, sizeof *note);
        *note = (row_note){.line = self->steps->line_of(self, item, result->blamed),
                           .state = result->state};
        size_t start = text->size;
        buffer_add(text, result->message);
        note->message = buffer_since(text, start);
        start = text->size;
        if (job->rejects)
            self->steps->add_text(self, item, text);
        note->row_text = buffer_since(text, start);
        self->noted += is_shown;
    }
}

static void write_rows(row_emitter *self, const evaluated_row *asked, const row_outcome *result,
                       const row_block *rows)
{
    if (rows->found)
        row_emitter_note_results(self, asked->rows->plan, rows);
    if (self->steps->write)
        self->steps->write(self, asked->item, rows, result->message);
    else
        row_emitter_write(self, rows);
    row_emitter_flush_if_full(self);
}

/* Returns about how much of each row's text is the same for all the results. A baseline that names
 * its cases needs the record itself. */
static size_t hold_source(row_emitter *self, row_block *rows)
{
    record_block *records = rows->records;
    if (!records)
        return self->steps->write ? SIZE_MAX : 0;
    const size_t size = records->source->reader->row_text(records, rows->source).size;
    if (self->delivery->baseline_needs_names ||
        (rows->found->count < FEW_RESULTS && size <= LONGEST_REPEATED_ROW))
        return size;
    held_row_set(&self->held, records, rows->source, self->delivery->layout);
    rows->records = &self->held.records;
    rows->source = 0;
    return self->held.text.size;
}

static void share_rest(row_emitter *self, batch *asked, const row_block *rows, size_t source_size)
{
    row_emitter_end(self);
    self->is_stopped = !pipeline_commit_early(self->turn) ||
                       !answer_share(self->delivery, asked, rows, source_size + asked->plan->width);
    /* The chunk's own commit must fail too, to stop the other workers. */
    if (self->is_stopped)
        problem_set(&self->made->failure, NOWHERE, "the output could not be written");
}

/* Returns whether there were any. */
static bool write_cursor(row_emitter *self, const evaluated_row *asked, const row_outcome *result,
                         row_block rows)
{
    if (self->is_stopped || !batch_next_results(asked->rows))
        return false;
    rows.found = &asked->rows->results;
    const size_t source_size = hold_source(self, &rows);
    const bool is_long = source_size > LONGEST_REPEATED_ROW;
    size_t written = 0;
    do {
        for (rows.end = 0; rows.end < rows.found->count && !self->is_stopped;) {
            rows.first = rows.end;
            rows.end = is_long ? rows.first + 1 : rows.found->count;
            write_rows(self, asked, result, &rows);
        }
        written += rows.found->count;
        if (written >= MANY_RESULTS && !is_long && !self->is_stopped &&
            answer_can_be_shared(self->delivery)) {
            share_rest(self, asked->rows, &rows, source_size);
            break;
        }
    } while (!self->is_stopped && batch_next_results(asked->rows));
    return true;
}

/* A query with no result still gets a row. */
static void write_results(row_emitter *self, const evaluated_row *asked, const row_outcome *result)
{
    const row_state evaluated = asked->rows ? asked->rows->states[asked->row] : ROW_ERROR;
    row_block rows = {.first = asked->row,
                      .end = asked->row + 1,
                      .records = asked->records,
                      .source = asked->row,
                      .evaluated = evaluated,
                      .status = result->state};
    if (self->delivery->plot && evaluated <= ROW_OFF_GRID)
        marks_add_query(&self->made->marks, asked->rows, asked->row, asked->label);
    if (result->has_cursor && write_cursor(self, asked, result, rows))
        return;
    if (evaluated < ROW_MISSING && !result->has_cursor)
        rows.found = &asked->rows->results;
    write_rows(self, asked, result, &rows);
}

static void test_expectation(row_emitter *self, const evaluated_row *asked, row_outcome *result)
{
    self->made->counts.expected++;
    if (expectation_test(*asked->expected, asked->rows, asked->row, result))
        return;
    /* A table may have millions of mismatches and shows only a few. A report writes them all. */
    self->message.size = 0;
    if (!asked->records || has_room_to_show(self)) {
        name_case(self, asked);
        expectation_explain(*asked->expected, asked->rows, asked->row, result->has_cursor,
                            &self->message);
    }
    result->message = buffer_span(&self->message);
}

/* The row keeps its status, since strictness changes no output. */
static void note_strict_fault(row_emitter *self, const evaluated_row *asked, row_state state)
{
    if (!has_room_to_show(self) ||
        (state != ROW_MISSING && (asked->expected || !delivery_has_expect_column(self->delivery))))
        return;
    self->message.size = 0;
    name_case(self, asked);
    buffer_printf(&self->message,
                  ": %s, which --strict does not allow; fill it in, or remove the row",
                  state == ROW_MISSING ? "a value is missing" : "expect is blank");
    note_fault(self, asked->item,
               &(row_outcome){state, NO_KEY, buffer_span(&self->message), false});
}

void row_emitter_emit(row_emitter *self, const evaluated_row *asked)
{
    const struct job *job = self->delivery->job;
    row_outcome result = evaluate(asked);
    if (asked->rows && problem_is_set(&asked->rows->failure)) {
        problem_pass_on(&asked->rows->failure, &self->made->failure);
        self->made->failure.line = self->steps->line_of(self, asked->item, result.blamed);
        self->is_stopped = true;
        return;
    }
    self->answering = asked->rows;
    self->query_id = asked->label;
    if (asked->expected)
        test_expectation(self, asked, &result);
    self->made->counts.states[result.state]++;
    if (result.state >= ROW_MISMATCH)
        note_fault(self, asked->item, &result);
    else if (self->delivery->options.is_strict)
        note_strict_fault(self, asked, result.state);
    const bool is_left_out =
        asked->is_unwritten || (result.state >= ROW_ERROR &&
                                (job->on_error != ON_ERROR_CONTINUE || job->kind == JOB_BARE));
    if (is_left_out)
        row_emitter_flush_if_full(self);
    else
        write_results(self, asked, &result);
}

bool row_emitter_commit(void *worker, unsigned slot)
{
    row_emitter *self = worker;
    return delivery_commit(self->delivery, &self->outputs[slot]);
}

void row_emitter_free(row_emitter *self)
{
    for (size_t slot = 0; slot < PIPELINE_SLOTS; slot++)
        chunk_output_free(&self->outputs[slot]);
    row_encoder_free(&self->output_encoder);
    row_encoder_free(&self->baseline_encoder);
    buffer_free(&self->message);
    held_row_free(&self->held);
}
