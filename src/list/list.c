#include "list/list.h"

#include "list/plan_cache.h"
#include "output/row_emitter.h"
#include "text/memory.h"
#include "text/print.h"

#include <stdlib.h>

/* For a number, an operation, a status and punctuation. */
enum { PLAIN_ROW_ROOM = 64 };

typedef struct {
    const query_feed *feed;
    uint64_t numbered;
    problem failure;
} list_input;

typedef struct {
    row_emitter emitter;
    list_input *input;
    query_list list;
    uint64_t numbered;   /* queries before the list's first */
    uint64_t bytes_read; /* up to its last */
    plan_cache plans;
    const cached_plan *cached; /* of the query that is being answered */
    buffer id;                 /* the job's name and a colon, and then room for a number */
    bool has_plain_rows;
} list_worker;

/* A result with no text in any column is empty, not a row of spaces. */
static span result_field(span result)
{
    const bool is_blank =
        result.size == 0 || (result.data[0] == ' ' && span_trim(result).size == 0);
    return is_blank ? (span){status_name(ROW_OK).data, 0} : result;
}

static span id_of(list_worker *self, size_t item)
{
    const query *asked = query_at(&self->list, item);
    if (has_key(asked->keys, KEY_ID))
        return query_label(&self->list, asked, KEY_ID);
    char *number = buffer_reserve(&self->id, INTEGER_WIDTH);
    return span_between(self->id.data, print_integer(number, self->numbered + item + 1));
}

static void write_report_row(row_emitter *worker, size_t item, span result, row_state state,
                             span message)
{
    list_worker *self = (list_worker *)worker;
    const struct job *job = worker->delivery->job;
    const char delimiter = job->output_delimiter;
    const span fields[REPORT_COLUMNS] = {
        [REPORT_ID] = id_of(self, item),
        [REPORT_OP] = buffer_span(&self->cached->op_name),
        [REPORT_INPUT] = buffer_part(&self->list.echoes, query_at(&self->list, item)->echo),
        [REPORT_RESULT] = result_field(result),
        [REPORT_STATUS] = status_name(state),
        [REPORT_MESSAGE] = message.size > 0 ? message : result_field(message),
    };
    buffer *out = &worker->made->output;
    for (size_t i = 0; i < job->report_column_count; i++) {
        const report_column column = job->report_columns[i];
        const span field = fields[column];
        const bool escapes = job->escape_formulas && column != REPORT_RESULT;
        if (self->plans.kernel->needs_quotes(field, delimiter) ||
            (escapes && csv_is_formula(field))) {
            csv_add_field(out, field, delimiter, escapes);
        } else {
            char *end = copy_padded(buffer_reserve(out, field.size + 1), field);
            *end = delimiter;
            buffer_set_end(out, end + 1);
        }
    }
    csv_end_record(out);
}

static void write_bare_row(row_emitter *worker, size_t item, span result, row_state state,
                           span message)
{
    (void)item, (void)state, (void)message;
    buffer_add(&worker->made->output, result_field(result));
    buffer_add_byte(&worker->made->output, '\n');
}

static uint64_t line_of_query(const row_emitter *worker, size_t item, key blamed)
{
    const query_list *list = &((const list_worker *)worker)->list;
    const query *asked = query_at(list, item);
    const query_value *values = query_values(list, asked);
    int32_t offset = asked->fault_line;
    for (size_t i = 0; i < asked->value_count; i++)
        if (values[i].key == blamed)
            offset = values[i].line;
    /* A value from an earlier line came through an alias, which many queries may share. */
    return asked->line + (uint64_t)(offset > 0 ? offset : 0);
}

static void add_query_text(const row_emitter *worker, size_t item, buffer *out)
{
    const query_list *list = &((const list_worker *)worker)->list;
    const query *asked = query_at(list, item);
    const size_t start = out->size;
    for (key each = KEY_OP; each <= KEY_EXPECT; each++) {
        if (has_key(asked->keys, each)) {
            buffer_printf(out, "%s=", key_table[each].name);
            buffer_add(out, query_label(list, asked, each));
            buffer_add_byte(out, ' ');
        }
    }
    buffer_add(out, buffer_part(&list->echoes, asked->echo));
    out->size -= asked->echo.size == 0 && out->size > start;
}

static const row_format report_format = {write_report_row, NULL, line_of_query, add_query_text};
static const row_format bare_format = {write_bare_row, NULL, line_of_query, add_query_text};

static bool fill_list(void *worker)
{
    list_worker *self = worker;
    list_input *input = self->input;
    if (problem_is_set(&input->failure))
        return false;
    query_list_clear(&self->list);
    /* The queries before a fault in the input are still answered. */
    input->feed->fill(input->feed->self, &self->list, &input->failure);
    self->numbered = input->numbered;
    self->bytes_read = input->feed->source ? input->feed->source->bytes_read : 0;
    input->numbered += query_count(&self->list);
    return query_count(&self->list) > 0;
}

static void answer_query(list_worker *self, size_t item, placement place)
{
    const query *asked = query_at(&self->list, item);
    const span expected = query_label(&self->list, asked, KEY_EXPECT);
    const span fault = asked->fault.size > 0 ? buffer_part(&self->list.labels, asked->fault)
                                             : buffer_span(&place.cached->fault.text);
    self->cached = place.cached;
    row_emitter_emit(
        &self->emitter,
        &(evaluated_row){.item = item,
                         .rows = fault.size > 0 ? NULL : place.cached->rows,
                         .row = place.row,
                         .fault = fault,
                         .expected = has_key(asked->keys, KEY_EXPECT) ? &expected : NULL,
                         .label = query_label(&self->list, asked, KEY_ID)});
}

static inline char *add_mark(char *to, char mark, bool is_wanted)
{
    *to = mark;
    return to + is_wanted;
}

/* The fast twin of answer_query, for a full report's row that has one result, nothing to note, and
 * nothing to quote but its input. False if this is not one. */
static inline bool write_plain_row(list_worker *self, size_t item, placement place)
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
    char *to = buffer_reserve(&made->output,
                              self->id.size + id.size + input.size + result.size + PLAIN_ROW_ROOM);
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
    buffer_set_end(&made->output, to);
    made->counts.states[state]++;
    made->counts.written++;
    made->counts.expected += expects;
    return true;
}

static void work_on_list(void *worker, unsigned slot, pipeline_turn *turn)
{
    list_worker *self = worker;
    placement places[BATCH_ROWS];
    row_emitter_begin(&self->emitter, slot, turn);
    for (size_t item = 0; item < query_count(&self->list) && !self->emitter.is_stopped;) {
        const size_t taken = plan_cache_evaluate(&self->plans, &self->list, item, places);
        for (size_t i = 0; i < taken && !self->emitter.is_stopped; i++, item++)
            if (!self->has_plain_rows || !write_plain_row(self, item, places[i]))
                answer_query(self, item, places[i]);
        row_emitter_flush_if_full(&self->emitter);
    }
    self->emitter.made->bytes_read = self->bytes_read;
}

static bool begin_report(delivery *out)
{
    static const baseline_rule rules[REPORT_COLUMNS] = {[REPORT_INPUT] = COMPARE_NOTHING,
                                                        [REPORT_RESULT] = COMPARE_RESULT,
                                                        [REPORT_MESSAGE] = COMPARE_NOTHING};
    const struct job *job = out->job;
    const size_t count = job->kind == JOB_BARE ? 1 : job->report_column_count;
    char comparisons[REPORT_COLUMNS];
    buffer header = {0};
    for (size_t i = 0; i < count; i++) {
        const report_column column = job->kind == JOB_BARE ? REPORT_RESULT : job->report_columns[i];
        csv_add_field(&header, span_of(report_column_names[column]), job->output_delimiter, false);
        comparisons[i] = (char)rules[column];
    }
    csv_end_record(&header);
    const bool ok = delivery_begin(out, buffer_span(&header), (span){comparisons, count});
    buffer_free(&header);
    return ok;
}

bool list_run(delivery *out, const query_feed *feed)
{
    static const pipeline_steps steps = {fill_list, work_on_list, row_emitter_commit, NULL};
    const struct job *job = out->job;
    struct run *run = out->run;
    out->source = feed->source;
    out->reading = (location){feed->file, 0};
    out->progress.bytes_total = feed->source ? feed->source->size : 0;
    if (!begin_report(out))
        return false;

    list_input input = {.feed = feed};
    list_worker *workers = allocate(run->threads, sizeof *workers);
    for (list_worker *each = workers; each < workers + run->threads; each++) {
        each->emitter.delivery = out;
        each->emitter.format = job->kind == JOB_BARE ? &bare_format : &report_format;
        each->input = &input;
        each->plans = (plan_cache){
            .job = job, .kernel = run->kernel, .origin = feed->file ? ORIGIN_QUERY : ORIGIN_FLAGS};
        buffer_printf(&each->id, "%s%s", job->name ? job->name : "", job->name ? ":" : "");
        each->has_plain_rows = job->kind == JOB_REPORT && !job->keep && !job->plot &&
                               job->output_delimiter == ',' &&
                               !csv_may_be_formula(each->id.data[0]) &&
                               !run->kernel->needs_quotes(buffer_span(&each->id), ',');
    }
    pipeline_run(&steps, workers, sizeof *workers, run->threads);
    for (list_worker *each = workers; each < workers + run->threads; each++) {
        row_emitter_free(&each->emitter);
        query_list_free(&each->list);
        plan_cache_free(&each->plans);
        buffer_free(&each->id);
    }
    free(workers);
    problem_pass_on(&input.failure, &run->why);
    return !problem_is_set(&run->why);
}
