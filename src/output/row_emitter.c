#include "output/row_emitter.h"

#include "check/match.h"
#include "plot/marks.h"
#include "query/evaluate.h"

enum { SPILL_SIZE = 1 << 20, SHOWN_RESULT_SIZE = 100 };

void row_emitter_begin(row_emitter *self, unsigned slot, pipeline_turn *turn)
{
    self->made = &self->outputs[slot];
    self->turn = turn;
    self->noted = 0;
}

static bool has_room_to_show(const row_emitter *self)
{
    return self->noted < MESSAGES_SHOWN && self->delivery->shown < MESSAGES_SHOWN;
}

bool row_emitter_needs_messages(const row_emitter *self)
{
    const struct job *job = self->delivery->job;
    return job->rejects || job->on_error == ON_ERROR_STOP || has_room_to_show(self);
}

void row_emitter_flush_if_full(row_emitter *self)
{
    const chunk_output *made = self->made;
    if (made->output.size + made->note_text.size + made->marks.size >= SPILL_SIZE &&
        !self->is_stopped)
        self->is_stopped = !pipeline_commit_early(self->turn);
}

/* A row on its way to being written. */
typedef struct {
    row_state state;
    key blamed;
    span message;
    bool has_cursor; /* that has been begun */
} outcome;

static outcome evaluate(const evaluated_row *asked)
{
    batch *rows = asked->rows;
    if (!rows)
        return (outcome){ROW_ERROR, NO_KEY, asked->fault, false};
    const bool has_cursor =
        rows->plan->op->begin && row_is_good(rows, asked->row) && batch_begin_row(rows, asked->row);
    const row_state state = rows->states[asked->row];
    if (state == ROW_ERROR)
        return (outcome){state, rows->blamed[asked->row], batch_message(rows, asked->row), false};
    return (outcome){state, NO_KEY, SPAN(""), has_cursor};
}

static void add_shown_result(buffer *shown, span result, char separator)
{
    if (shown->size > 0)
        buffer_add_byte(shown, ' ');
    for (size_t i = 0; i < result.size; i++)
        buffer_add_byte(shown, (char)(result.data[i] == separator ? ' ' : result.data[i]));
}

/* A cursor is run only as far as it matches or can be shown, and then begun again. */
static bool results_match(const evaluated_row *asked, bool has_cursor, buffer *shown)
{
    batch *rows = asked->rows;
    const struct plan *plan = rows->plan;
    span wanted = *asked->expected;
    bool matches = true;
    while (!has_cursor || batch_next_results(rows)) {
        const size_t first = has_cursor ? 0 : asked->row;
        for (size_t i = first; i < (has_cursor ? rows->results.count : first + 1); i++) {
            const span got = results_text(&rows->results, i);
            matches = matches && match_start(&wanted, got, plan->separator, plan->has_degrees);
            if (shown && shown->size < SHOWN_RESULT_SIZE)
                add_shown_result(shown, got, plan->separator);
        }
        if (!has_cursor || !matches)
            break;
    }
    if (has_cursor)
        batch_begin_row(rows, asked->row);
    return matches && match_is_over(wanted);
}

static void test_expectation(row_emitter *self, const evaluated_row *asked, outcome *result)
{
    const span expected = *asked->expected;
    const bool is_missing = result->state == ROW_MISSING;
    self->made->counts.expected++;
    if (result->state == ROW_ERROR && span_is(span_trim(expected), "error")) {
        *result = (outcome){ROW_REFUSED, NO_KEY, SPAN(""), false};
        return;
    }
    if (result->state == ROW_ERROR) {
        result->state = ROW_UNMET;
        return;
    }
    if (!is_missing && results_match(asked, result->has_cursor, NULL))
        return;
    buffer got = {0};
    if (!is_missing)
        results_match(asked, result->has_cursor, &got);
    self->message.size = 0;
    buffer_printf(&self->message, "result does not match expect: wanted %s, got %s; correct %s",
                  quoted(expected).text,
                  is_missing ? "nothing, as a value is missing" : quoted(buffer_span(&got)).text,
                  "the query or its expect");
    buffer_free(&got);
    *result = (outcome){ROW_MISMATCH, KEY_EXPECT, buffer_span(&self->message), result->has_cursor};
}

static void note_fault(row_emitter *self, size_t item, const outcome *result)
{
    const struct job *job = self->delivery->job;
    const bool is_bad = result->state >= ROW_ERROR;
    const bool is_shown = has_room_to_show(self) && delivery_shows(self->delivery, result->state);
    if (is_bad && job->on_error == ON_ERROR_STOP) {
        const location where = {NULL, self->format->line_of(self, item, result->blamed)};
        problem_set(&self->made->failure, where, "%.*s", (int)result->message.size,
                    result->message.data);
        self->is_stopped = true;
    } else if (is_shown || (is_bad && job->rejects)) {
        buffer *text = &self->made->note_text;
        row_note *note = buffer_push(&self->made->notes, sizeof *note);
        *note = (row_note){.line = self->format->line_of(self, item, result->blamed),
                           .state = result->state};
        size_t start = text->size;
        buffer_add(text, result->message);
        note->message = buffer_since(text, start);
        start = text->size;
        if (job->rejects)
            self->format->add_text(self, item, text);
        note->row_text = buffer_since(text, start);
        self->noted += is_shown;
    }
}

static void write_row(row_emitter *self, const evaluated_row *asked, const outcome *result,
                      span text)
{
    self->format->write(self, asked->item, text, result->state, result->message);
    self->made->counts.written++;
    row_emitter_flush_if_full(self);
}

static void write_result(row_emitter *self, const evaluated_row *asked, const outcome *result,
                         size_t i)
{
    const batch *rows = asked->rows;
    if (self->delivery->plot)
        marks_add_result(&self->made->marks, rows->plan, &rows->results, i);
    self->made->counts.wrote_root |= rows->plan->hides_root && rows->results.cells.depth[i] == 0;
    write_row(self, asked, result, results_text(&rows->results, i));
}

static bool write_all_at_once(row_emitter *self, const evaluated_row *asked, const outcome *result)
{
    results *found = &asked->rows->results;
    if (self->delivery->plot || result->state != ROW_OK || !self->format->write_all ||
        memchr(found->cells.depth, 0, found->count) ||
        !self->format->write_all(self, asked->item, found))
        return false;
    row_emitter_flush_if_full(self);
    return true;
}

static void write_results(row_emitter *self, const evaluated_row *asked, const outcome *result)
{
    batch *rows = asked->rows;
    const row_state evaluated = rows ? rows->states[asked->row] : ROW_ERROR;
    if (self->delivery->plot && evaluated <= ROW_OFF_GRID)
        marks_add_query(&self->made->marks, rows, asked->row, asked->label);

    bool is_empty = true;
    while (result->has_cursor && !self->is_stopped && batch_next_results(rows)) {
        is_empty = false;
        if (write_all_at_once(self, asked, result))
            continue;
        for (size_t i = 0; i < rows->results.count && !self->is_stopped; i++)
            write_result(self, asked, result, i);
    }
    if (evaluated == ROW_OK && !result->has_cursor)
        write_result(self, asked, result, asked->row);
    else if (evaluated == ROW_OFF_GRID)
        write_row(self, asked, result, results_text(&rows->results, asked->row));
    else if (is_empty)
        write_row(self, asked, result, (span){NULL, 0});
}

void row_emitter_emit(row_emitter *self, const evaluated_row *asked)
{
    const struct job *job = self->delivery->job;
    outcome result = evaluate(asked);
    if (asked->expected)
        test_expectation(self, asked, &result);
    self->made->counts.states[result.state]++;
    if (result.state >= ROW_MISMATCH)
        note_fault(self, asked->item, &result);
    const bool is_left_out =
        job->kind == JOB_FOLD || (result.state >= ROW_ERROR &&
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
    buffer_free(&self->message);
}
