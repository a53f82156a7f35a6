#include "engine/answer.h"

#include "batch/evaluate.h"
#include "check/case_name.h"
#include "check/match.h"
#include "engine/working.h"
#include "plot/marks.h"

/* A longer row is repeated for one result at a time, so that its copies stream. */
enum { LONGEST_REPEATED_ROW = 4 << 10 };

/* A row with few results is not worth holding, and one with many is worth more threads. */
enum { FEW_RESULTS = 16, MANY_RESULTS = 1 << 16 };

enum { SHOWN_RESULT_SIZE = 100 };

/* The comparison of one row's results with its expect. */
struct trial {
    span unmatched;
    bool matches, has_error, is_off_grid, is_on_grid;
    buffer *shown; /* the start of the results, as an expect would have them */
};

static bool is_over(const answerer *self)
{
    const struct trial *trial = self->trial;
    return self->emitter.is_stopped ||
           (trial && !trial->matches && trial->shown->size >= SHOWN_RESULT_SIZE);
}

/* Origins */

void answer_begin_block(answerer *self, record_block *origins, const stage *first_stage)
{
    self->origins = origins;
    self->first_stage = first_stage;
    self->origin_shift = 0;
    self->has_expects = false;
    memset(self->outcomes, ROW_OK, sizeof self->outcomes);
}

static size_t origin_of(const answerer *self, const stage *at, size_t row)
{
    return at->first_rows[row] + self->origin_shift;
}

/* An origin is counted once, in the worst state of the rows that come from it. Returns whether this
 * is the worst so far. */
static bool count_outcome(answerer *self, size_t origin, row_state state)
{
    uint64_t *counts = self->emitter.chunk->counts.states;
    uint8_t *worst = &self->outcomes[origin];
    if (state < ROW_MISSING || state <= *worst)
        return false;
    counts[*worst] -= *worst >= ROW_MISSING;
    counts[state]++;
    *worst = (uint8_t)state;
    return true;
}

static uint64_t line_of(const answerer *self, size_t origin, key blamed)
{
    const record_block *origins = self->origins;
    return origins->first_line + (origins->reader->value_line && blamed != NO_KEY
                                      ? origins->reader->value_line(origins, origin, blamed)
                                      : origins->reader->row_line(origins, origin));
}

static span id_of(const answerer *self, size_t origin)
{
    const uint32_t column = self->emitter.delivery->table.id_column;
    field id = NULL_FIELD;
    if (column != NO_ID_COLUMN && self->origins->source)
        self->origins->reader->read_row(self->origins, origin, &column, 1, &id);
    return id.text;
}

static void note_fault(answerer *self, size_t origin, row_state state, key blamed, span message)
{
    row_emitter *emitter = &self->emitter;
    if (row_emitter_wants_note(emitter, state))
        row_emitter_note(emitter, (row_note){.line = line_of(self, origin, blamed), .state = state},
                         message,
                         emitter->delivery->job->hides_values
                             ? SPAN("")
                             : self->origins->reader->row_text(self->origins, origin));
}

/* Starts the message anew, with the row's id and inputs. */
static void name_case(answerer *self, const stage *at, size_t row)
{
    self->message.size = 0;
    if (self->emitter.delivery->job->hides_values)
        buffer_add(&self->message, SPAN("this row"));
    else
        case_name_of_row(&self->message, id_of(self, origin_of(self, at, row)),
                         self->first_stage->rows, at->first_rows[row]);
}

/* The row keeps its status, since strictness changes no output. */
static void note_strict_fault(answerer *self, const stage *at, size_t row, row_state state)
{
    if (!row_emitter_has_room_to_show(&self->emitter))
        return;
    name_case(self, at, row);
    size_t at_cause = row;
    const stage *before = stage_find_cause(at, &at_cause)->previous;
    const bool was_off_grid =
        state == ROW_MISSING && before &&
        before->output.result_states[before->output.results[at_cause]] == ROW_OFF_GRID;
    buffer_printf(&self->message, ": %s, which --strict does not allow; %s, or remove the row",
                  was_off_grid           ? "it is off the grid, so a later step has no cell"
                  : state == ROW_MISSING ? "a value is missing"
                                         : "expect is blank",
                  was_off_grid ? "keep it on the grid" : "fill it in");
    note_fault(self, origin_of(self, at, row), state, NO_KEY, buffer_span(&self->message));
}

/* What a row's status and message say. */
typedef struct {
    row_state state;
    span message;
} row_outcome;

static row_state judge_state(const answerer *self, row_state evaluated)
{
    if (self->verdict == ROW_MISMATCH)
        return ROW_MISMATCH;
    return evaluated == ROW_ERROR && self->verdict != ROW_OK ? self->verdict : evaluated;
}

void add_without_values(buffer *out, span message)
{
    size_t size = 0, words = 0;
    for (; size < message.size; size++) {
        const char next = message.data[size];
        const bool starts_word = size == 0 || to_lower(message.data[size - 1]) < 'a';
        const bool is_minus =
            next == '-' && size + 1 < message.size && is_digit(message.data[size + 1]);
        if (starts_word && (is_digit(next) || is_minus || span_has(SPAN("'\""), next)))
            break;
        words += next == ' ';
    }
    buffer_add(out, (span){message.data, size});
    if (size == message.size)
        return;
    /* A word or two only name the value. More have begun to say what is wrong with it. */
    buffer_add(out, span_of(words <= 2 ? "'...' cannot be used" : "..."));
    /* The advice comes last, and is safe if it has no number and is not inside quotes. */
    for (size_t at = message.size - 1; at > size; at--) {
        if (is_digit(message.data[at]) || span_has(SPAN("'\""), message.data[at]))
            break;
        if (message.data[at] == ';') {
            buffer_add(out, (span){message.data + at, message.size - at});
            break;
        }
    }
    buffer_add(out,
               SPAN("; min_count hides the values of bad rows, so to see why, run without it"));
}

static span explain_error(answerer *self, const stage *cause, size_t row)
{
    const struct step *step = cause->bound->step;
    const span message = batch_message(cause->rows, row);
    const bool hides_values = self->emitter.delivery->job->hides_values;
    if (!cause->previous && !hides_values)
        return message;
    self->fault.size = 0;
    buffer_add(&self->fault, span_of(cause->previous ? step_label(step).text : ""));
    if (hides_values)
        add_without_values(&self->fault, message);
    else
        buffer_add(&self->fault, message);
    return buffer_span(&self->fault);
}

/* Counts the row's origin in its state, and notes what is wrong with it. */
static row_outcome account_for_row(answerer *self, const stage *at, size_t row)
{
    /* What later steps make of a row that a filter has left out does not count. */
    const stage *filter = stage_find_filter(at, &row);
    at = filter ? filter : at;
    const size_t origin = origin_of(self, at, row);
    row_outcome outcome = {judge_state(self, at->rows->states[row]), SPAN("")};
    const bool is_news = count_outcome(self, origin, outcome.state);
    if (outcome.state == ROW_MISMATCH)
        outcome.message = buffer_span(&self->message);
    if (outcome.state == ROW_MISSING && is_news && self->emitter.delivery->options.is_strict)
        note_strict_fault(self, at, row, ROW_MISSING);
    if (at->rows->states[row] != ROW_ERROR)
        return outcome;
    const stage *cause = stage_find_cause(at, &row);
    const key blamed = cause->previous ? NO_KEY : cause->rows->blamed[row];
    if (problem_is_set(&cause->rows->failure)) {
        problem_pass_on(&cause->rows->failure, &self->emitter.chunk->failure);
        self->emitter.chunk->failure.line = line_of(self, origin, blamed);
        self->emitter.is_stopped = true;
    } else if (outcome.state >= ROW_ERROR) {
        outcome.message = explain_error(self, cause, row);
        if (is_news)
            note_fault(self, origin, outcome.state, blamed, outcome.message);
    }
    return outcome;
}

/* Writing */

/* Tells a baseline which cases some written rows answer. `at` is NULL if they answer none. */
static void note_sources(answerer *self, const stage *at, size_t only_row, const row_block *rows)
{
    const delivery *to = self->emitter.delivery;
    buffer *out = &self->emitter.chunk->sources;
    const bool names_cases = at && to->baseline_needs_names && self->origins->source;
    /* Only in the first stage do neighbouring rows come from neighbouring cases. */
    const bool is_one_run = !names_cases || rows->source != EACH_ITS_OWN || at == self->first_stage;
    for (size_t first = rows->first; first < rows->end;) {
        const size_t start = out->size, row = rows->source == EACH_ITS_OWN ? first : only_row;
        source_run run = {.digit_words = at ? plan_digit_words(at->rows->plan) : 0,
                          .rows = is_one_run ? (uint32_t)(rows->end - first) : 1};
        buffer_push(out, sizeof run);
        if (names_cases) {
            run.cases = rows->source == EACH_ITS_OWN ? run.rows : 1;
            case_pack_begin(out, self->first_stage->rows->plan);
            for (size_t i = 0; i < run.cases; i++)
                case_pack_id(out, id_of(self, origin_of(self, at, row + i)));
            case_pack_values(out, self->first_stage->rows, at->first_rows[row], run.cases);
            run.packed_size = out->size - start - sizeof run;
        }
        memcpy(out->data + start, &run, sizeof run);
        first += run.rows;
    }
}

static void write_working(answerer *self, const stage *at, size_t row, span fault)
{
    chunk_output *chunk = self->emitter.chunk;
    const size_t origin = at ? origin_of(self, at, row) : row;
    for (const stage *each = at; each && !self->emitter.is_stopped; each = each->previous)
        self->emitter.is_stopped = !working_can_show(
            each->rows->plan->op, (location){NULL, line_of(self, origin, NO_KEY)}, &chunk->failure);
    if (self->emitter.is_stopped)
        return;
    buffer heading = {0};
    if (at)
        case_name_of_row(&heading, id_of(self, origin), self->first_stage->rows,
                         at->first_rows[row]);
    else
        buffer_add(&heading, self->origins->reader->row_text(self->origins, origin));
    buffer_add(&chunk->output, (span){"\n", chunk->output.size > 0});
    working_add(&chunk->output, at, row, buffer_span(&heading), fault);
    chunk->counts.written++;
    buffer_free(&heading);
}

/* `row` is the one that they all come from, if there is one. With no stage it is their origin. */
static void write_block(answerer *self, const stage *at, size_t row, const row_block *rows,
                        span message)
{
    row_emitter *emitter = &self->emitter;
    if (rows->found)
        row_emitter_note_results(emitter, at->rows->plan, rows);
    if (emitter->delivery->options.shows_working)
        write_working(self, at, row, message);
    else if (self->report)
        report_write(self->report, at ? origin_of(self, at, row) : row, rows, message);
    else
        row_emitter_write(emitter, rows);
    if (emitter->delivery->baseline_needs_sources)
        note_sources(self, at, row, rows);
}

/* NULL if nothing of the input is written, or if a report finds that for itself. */
static record_block *kept_input(const answerer *self, const stage *at)
{
    const row_layout *layout = self->emitter.delivery->layout;
    return !self->report && (layout->kept_count > 0 || layout->keeps_late_fields) ? at->input
                                                                                  : NULL;
}

/* Returns about how much of each row's text is the same for all the results. */
static size_t hold_source(answerer *self, row_block *rows)
{
    record_block *records = rows->records;
    if (!records)
        return self->report ? SIZE_MAX : 0;
    const size_t size = records->reader->row_text(records, rows->source).size;
    if (rows->found->count < FEW_RESULTS && size <= LONGEST_REPEATED_ROW)
        return size;
    held_row_set(&self->held, records, rows->source, self->emitter.delivery->layout);
    rows->records = &self->held.records;
    rows->source = 0;
    return self->held.text.size;
}

/* Returns whether the row had any results. */
static bool write_cursor(answerer *self, const stage *at, row_block rows, span message)
{
    row_emitter *emitter = &self->emitter;
    const size_t row = rows.source;
    if (emitter->is_stopped || !batch_next_results(at->rows))
        return false;
    rows.found = &at->rows->results;
    const size_t source_size = hold_source(self, &rows);
    const bool is_long = source_size > LONGEST_REPEATED_ROW;
    size_t written = 0;
    do {
        for (rows.end = 0; rows.end < rows.found->count && !emitter->is_stopped;) {
            rows.first = rows.end;
            rows.end = is_long ? rows.first + 1 : rows.found->count;
            write_block(self, at, row, &rows, message);
            row_emitter_flush_if_full(emitter);
        }
        written += rows.found->count;
        if (written >= MANY_RESULTS && !is_long &&
            long_answer_write_rest(emitter, at->rows, &rows, source_size))
            break;
    } while (!emitter->is_stopped && batch_next_results(at->rows));
    return true;
}

static bool is_left_out(const answerer *self, row_state state)
{
    const struct job *job = self->emitter.delivery->job;
    return self->emitter.is_stopped || (state >= ROW_ERROR && (job->on_error != ON_ERROR_CONTINUE ||
                                                               job->writes_results_alone));
}

/* A row with no result is still written. */
static void write_row(answerer *self, const stage *at, size_t row)
{
    batch *asked = at->rows;
    const bool has_cursor =
        batch_uses_cursor(asked) && row_is_good(asked, row) && batch_begin_row(asked, row);
    const row_outcome outcome = account_for_row(self, at, row);
    if (is_left_out(self, outcome.state) || stage_find_filter(at, &(size_t){row}))
        return;
    const size_t origin = origin_of(self, at, row);
    row_block rows = {.first = row,
                      .end = row + 1,
                      .records = kept_input(self, at),
                      .source = row,
                      .evaluated = asked->states[row],
                      .status = outcome.state};
    if (self->emitter.delivery->plot && rows.evaluated <= ROW_OFF_GRID) {
        /* A row that left the grid in an earlier step is drawn as that move. */
        size_t drawn = row;
        const stage *cause = rows.evaluated == ROW_OK ? at : stage_find_cause(at, &drawn);
        const bool is_query = self->first_stage->rows->plan->origin != ORIGIN_TABLE;
        marks_add_query(&self->emitter.chunk->marks, cause->rows, drawn,
                        is_query ? id_of(self, origin) : SPAN(""));
    }
    if (has_cursor && write_cursor(self, at, rows, outcome.message))
        return;
    if (rows.evaluated < ROW_MISSING && !has_cursor)
        rows.found = batch_result_of_row(asked, row, &rows.first);
    rows.end = rows.first + 1;
    write_block(self, at, row, &rows, outcome.message);
}

/* The fast twin of write_row, for rows that have one result and nothing to note. */
static void write_plain_rows(answerer *self, const stage *at, size_t first, size_t end)
{
    const batch *asked = at->rows;
    row_block block = {.first = first,
                       .end = end,
                       .records = kept_input(self, at),
                       .source = EACH_ITS_OWN,
                       .found = &at->rows->results,
                       .states = asked->states};
    for (size_t row = first; (row = batch_find_state(asked, row, ROW_MISSING)) < end; row++)
        count_outcome(self, origin_of(self, at, row), ROW_MISSING);
    for (; block.first < end; block.first = block.end) {
        if (asked->plan->op->selects_rows) {
            while (block.first < end && !row_is_good(asked, block.first))
                block.first++;
            block.end = smaller(batch_find_state(asked, block.first, ROW_OFF_GRID), end);
        }
        if (block.first < end)
            write_block(self, at, 0, &block, SPAN(""));
    }
}

static void write_rows(answerer *self, const stage *at, size_t first, size_t end)
{
    const delivery *to = self->emitter.delivery;
    batch *rows = at->rows;
    const bool has_plain_rows = !batch_uses_cursor(rows) && !to->plot &&
                                !to->options.shows_working && !self->report &&
                                self->verdict == ROW_OK;
    const row_state least_noted =
        to->options.is_strict || at->bound->follows_filter ? ROW_MISSING : ROW_ERROR;
    if (!batch_uses_cursor(rows))
        batch_print(rows, rows->states);
    for (size_t row = first; row < end && !self->emitter.is_stopped; row++) {
        const size_t plain_end =
            has_plain_rows ? smaller(batch_find_state(rows, row, least_noted), end) : row;
        if (plain_end > row)
            write_plain_rows(self, at, row, plain_end);
        row = plain_end;
        if (row < end)
            write_row(self, at, row);
        row_emitter_flush_if_full(&self->emitter);
    }
}

/* Rows that are compared, folded or passed on, and not written */

static void compare_result(struct trial *trial, const batch *rows, size_t i)
{
    const results *found = &rows->results;
    for (size_t column = 0; column < found->column_count; column++) {
        const span text = results_column(found, i, column);
        trial->matches = trial->matches && match_next_column(&trial->unmatched, text,
                                                             rows->plan->columns[column]->type);
        if (trial->shown->size < SHOWN_RESULT_SIZE || column > 0) {
            buffer_add(trial->shown, (span){" ", trial->shown->size > 0});
            buffer_add(trial->shown, text);
        }
    }
}

static void compare_rows(answerer *self, const stage *at, size_t first, size_t end)
{
    batch *rows = at->rows;
    for (size_t row = first; row < end && !is_over(self); row++) {
        if (batch_uses_cursor(rows) && row_is_good(rows, row) && batch_begin_row(rows, row)) {
            while (!is_over(self) && batch_next_results(rows))
                for (size_t i = 0; i < rows->results.count && !is_over(self); i++)
                    compare_result(self->trial, rows, i);
        } else if (rows->states[row] < ROW_MISSING) {
            size_t i;
            batch_result_of_row(rows, row, &i);
            compare_result(self->trial, rows, i);
        }
        self->trial->has_error |= rows->states[row] == ROW_ERROR;
        self->trial->is_off_grid |= rows->states[row] == ROW_OFF_GRID;
        self->trial->is_on_grid |= rows->states[row] == ROW_OK;
    }
}

static void fold_rows_of(answerer *self, stage *at)
{
    batch *rows = at->rows;
    const bound_step *bound = at->bound;
    measures_read(&at->measures, at->input, rows);
    for (size_t row = 0; row < rows->count && !self->emitter.is_stopped; row++) {
        const size_t end = batch_find_state(rows, row, ROW_OFF_GRID);
        if (end > row)
            bound->plan.op->fold->add(
                bound->fold_state, self->number,
                &(fold_rows){rows, at->measures.columns, at->measures.groups, row, end});
        row = end;
        if (row < rows->count)
            account_for_row(self, at, row);
    }
    row_emitter_flush_if_full(&self->emitter);
}

static void take_rows(answerer *self, stage *at, size_t first, size_t end);

/* This and take_rows call each other once for each step, of which there are few. */
// NOLINTNEXTLINE(misc-no-recursion)
static void pass_results(answerer *self, stage *at)
{
    if (at->rows->results.count > 0) {
        stage *reached = stage_pass_results(at);
        take_rows(self, reached, 0, reached->rows->count);
    }
    batch_clear_results(at->rows);
}

/* The results of neighbouring rows are gathered, so that the later steps get full batches. */
// NOLINTNEXTLINE(misc-no-recursion)
static void pass_cursor_results(answerer *self, stage *at, size_t first, size_t end)
{
    batch *rows = at->rows;
    const results *found = &rows->results;
    batch_clear_results(rows);
    for (size_t row = first; row < end && !is_over(self); row++) {
        bool has_any = false, has_more = row_is_good(rows, row) && batch_begin_row(rows, row);
        while (has_more && !is_over(self)) {
            const size_t before = found->count;
            rows->plan->op->next(rows->cursor, &rows->results);
            stage_note_results(at, before, row);
            has_more = found->count > before;
            has_any |= has_more;
            if (found->count == BATCH_ROWS)
                pass_results(self, at);
        }
        if (!has_any)
            stage_add_empty_result(at, row);
        if (found->count > BATCH_ROWS - LEAST_CURSOR_ROOM)
            pass_results(self, at);
    }
    pass_results(self, at);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void take_rows(answerer *self, stage *at, size_t first, size_t end)
{
    if (at->rows->plan->op->fold)
        fold_rows_of(self, at);
    else if (at->next)
        pass_cursor_results(self, at, first, end);
    else if (self->trial)
        compare_rows(self, at, first, end);
    else
        write_rows(self, at, first, end);
}

/* Expects */

static row_state judge_error(span expected)
{
    return span_is(span_trim(expected), "error") ? ROW_REFUSED : ROW_UNMET;
}

/* Whether an expect is a float, where the result is all digits. */
static bool may_be_rounded(span expected, span result)
{
    bool is_whole = result.size > 0;
    for (size_t i = 0; i < result.size; i++)
        is_whole &= is_digit(result.data[i]);
    return is_whole && parse_cell_digits(expected, &(span){0}) == PARSE_ROUNDED;
}

/* A status is written with the first result, but depends on them all. So they are made twice. */
static row_state test_expect(answerer *self, stage *at, size_t row, span expected)
{
    const size_t origin = origin_of(self, at, row);
    buffer *shown = &self->fault;
    struct trial trial = {.unmatched = match_unwrap(expected), .matches = true, .shown = shown};
    shown->size = 0;
    self->trial = &trial;
    take_rows(self, at, row, row + 1);
    self->trial = NULL;
    const bool is_missing = at->rows->states[row] == ROW_MISSING;
    if (trial.has_error)
        return judge_error(expected);
    if ((!is_missing && trial.matches && match_is_over(trial.unmatched)) ||
        (trial.is_off_grid && !trial.is_on_grid && match_result(expected, SPAN("-1"), 0)))
        return ROW_OK;
    /* A table may have millions of mismatches and shows only a few. A report writes them all. */
    self->message.size = 0;
    if (self->report || row_emitter_has_room_to_show(&self->emitter)) {
        name_case(self, at, row);
        buffer_printf(&self->message, ": expect is %s%s, but quadbatch gives %s",
                      quoted(match_unwrap(expected)).text,
                      self->first_stage->rows->plan->origin == ORIGIN_FLAGS ? "" : " in the file",
                      is_missing ? "nothing, as a value is missing"
                                 : quoted(buffer_span(shown)).text);
        if (may_be_rounded(expected, buffer_span(shown)))
            buffer_add(&self->message, SPAN("; expect " ROUNDED_COMPLAINT));
    }
    count_outcome(self, origin, ROW_MISMATCH);
    note_fault(self, origin, ROW_MISMATCH, KEY_EXPECT, buffer_span(&self->message));
    return ROW_MISMATCH;
}

/* The end of the run of rows that need no test: those with no expect, and those that meet it to the
 * letter. */
static size_t find_untested_end(answerer *self, const stage *at, size_t row, size_t end)
{
    batch *rows = at->rows;
    const bool is_literal = !at->next && !batch_uses_cursor(rows) && rows->plan->column_count == 1;
    const bool is_strict = self->emitter.delivery->options.is_strict;
    if (is_literal)
        batch_print(rows, rows->states);
    for (; row < end; row++) {
        const span expected = self->expects[origin_of(self, at, row)];
        if (expected.data ? !is_literal || rows->states[row] >= ROW_MISSING ||
                                !span_equals(expected, results_text(&rows->results, row))
                          : is_strict)
            break;
        self->emitter.chunk->counts.expected += expected.data != NULL;
    }
    return row;
}

static void test_and_take_row(answerer *self, stage *at, size_t row)
{
    const size_t origin = origin_of(self, at, row);
    const span expected = self->expects[origin];
    self->emitter.chunk->counts.expected += expected.data != NULL;
    self->verdict = expected.data ? test_expect(self, at, row, expected) : ROW_OK;
    take_rows(self, at, row, row + 1);
    self->verdict = ROW_OK;
    if (!expected.data && self->outcomes[origin] < ROW_MISSING)
        note_strict_fault(self, at, row, ROW_OK);
}

void answer_rows(answerer *self, stage *at, size_t first, size_t end)
{
    for (size_t row = first; row < end && !self->emitter.is_stopped; row++) {
        const size_t untested_end = self->has_expects ? find_untested_end(self, at, row, end) : end;
        if (untested_end > row)
            take_rows(self, at, row, untested_end);
        row = untested_end;
        if (row < end && !self->emitter.is_stopped)
            test_and_take_row(self, at, row);
    }
}

void answer_note_lacking_expect(answerer *self, size_t origin)
{
    const row_note note = {.line = line_of(self, origin, NO_KEY), .lacks_expect = true};
    *(row_note *)buffer_push(&self->emitter.chunk->notes, sizeof note) = note;
}

void answer_with_fault(answerer *self, size_t origin, span message, bool is_misspelt)
{
    const row_state state = !self->has_expects ? ROW_ERROR
                            : is_misspelt      ? ROW_UNMET
                                               : judge_error(self->expects[origin]);
    self->emitter.chunk->counts.expected += self->has_expects;
    count_outcome(self, origin, state);
    if (state >= ROW_ERROR)
        note_fault(self, origin, state, NO_KEY, message);
    if (!is_left_out(self, state))
        write_block(self, NULL, origin,
                    &(row_block){.end = 1, .evaluated = ROW_ERROR, .status = state},
                    state >= ROW_ERROR ? message : SPAN(""));
    row_emitter_flush_if_full(&self->emitter);
}

/* Folds */

static void plot_fold_cells(answerer *self, const stage *at)
{
    const bound_step *bound = at->bound;
    row_emitter *emitter = &self->emitter;
    results *found = &at->rows->results;
    found->geometry = GEOMETRY_CELL;
    qb_cell cell;
    for (size_t i = 0;
         emitter->delivery->plot && bound->plan.op->fold->plotted_cell(bound->fold_state, i, &cell);
         i++) {
        cell_put(&found->cells, 0, cell);
        row_emitter_note_results(emitter, &bound->plan, &(row_block){.end = 1, .found = found});
        row_emitter_flush_if_full(emitter);
    }
}

void answer_fold_results(answerer *self, stage *of_fold)
{
    row_emitter *emitter = &self->emitter;
    batch *rows = of_fold->rows;
    const row_block block = {.end = rows->results.count, .found = &rows->results};
    if (of_fold->next) {
        rows->explains = row_emitter_needs_messages(emitter);
        answer_begin_block(self, &of_fold->output.records, of_fold->next);
        stage_note_results(of_fold, 0, 0);
        pass_results(self, of_fold);
        return;
    }
    batch_print(rows, NULL);
    row_emitter_write(emitter, &block);
    if (rows->plan->op->fold->plotted_cell)
        plot_fold_cells(self, of_fold);
    else
        row_emitter_note_results(emitter, rows->plan, &block);
    row_emitter_flush_if_full(emitter);
}

void answerer_free(answerer *self)
{
    row_emitter_free(&self->emitter);
    buffer_free(&self->message);
    buffer_free(&self->fault);
    held_row_free(&self->held);
}
