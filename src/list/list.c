#include "list/list.h"

#include "list/report.h"
#include "list/single_query.h"
#include "text/memory.h"

#include <stdlib.h>

/* It belongs to the worker that is filling a list; but while any text is unscanned, `numbered`
 * belongs to the feed's `scan`. */
struct list_input {
    const query_feed *feed;
    uint64_t numbered;
    problem failure;
};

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

static const row_origin_steps report_origin = {line_of_query, add_query_text, report_write};
static const row_origin_steps bare_origin = {line_of_query, add_query_text, NULL};

static bool fill_list(void *worker)
{
    list_worker *self = worker;
    struct list_input *input = self->input;
    if (problem_is_set(&input->failure))
        return false;
    query_list_clear(&self->list);
    /* The queries before a fault in the input are still answered. */
    input->feed->fill(input->feed->self, &self->list, &input->failure);
    self->bytes_read = input->feed->source ? input->feed->source->bytes_read : 0;
    if (self->list.unscanned)
        return true;
    self->numbered = input->numbered;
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

static void work_on_list(void *worker, unsigned slot, pipeline_turn *turn)
{
    list_worker *self = worker;
    placement places[BATCH_ROWS];
    const query_feed *feed = self->input->feed;
    if (self->list.unscanned)
        self->numbered = feed->scan(feed->self, &self->list, &self->input->numbered);
    row_emitter_begin(&self->emitter, slot, turn);
    for (size_t item = 0; item < query_count(&self->list) && !self->emitter.is_stopped;) {
        const size_t taken = plan_cache_evaluate(&self->plans, &self->list, item, places);
        for (size_t i = 0; i < taken && !self->emitter.is_stopped; i++) {
            i += report_write_plain_rows(self, item + i, places + i, taken - i);
            if (i < taken)
                answer_query(self, item + i, places[i]);
        }
        item += taken;
        row_emitter_flush_if_full(&self->emitter);
    }
    self->emitter.made->bytes_read = self->bytes_read;
    row_emitter_end(&self->emitter);
}

/* Such keys are most often a sign that op was left out. A cell is only a default, and keys from
 * flags or beside `jobs` may be meant for other jobs. */
static void check_unused_keys(const delivery *out, key_set usable, bool lacks_op)
{
    const struct job *job = out->job;
    key_set unused = 0, left = job->insisted & ~usable & ~PLACE_KEYS;
    for (key each; take_key(&left, &each);)
        unused |= job->settings[each]->where.file ? KEY_BIT(each) : 0;
    if (unused == 0)
        return;
    const location where = job->settings[first_key(unused)]->where;
    if (lacks_op)
        problem_set(out->why, where,
                    "none of the job's queries has a use for %s, and one has no op; set the job's "
                    "op (--op), which may be convert",
                    key_list(unused).text);
    else
        observer_tell(out->options.observer, NOTICE_WARNING, where,
                      "none of the job's queries has a use for %s", key_list(unused).text);
}

static void run_workers(delivery *out, const query_feed *feed, const report_column *columns)
{
    static const pipeline_steps steps = {fill_list, work_on_list, row_emitter_commit, NULL};
    const struct job *job = out->job;
    const unsigned threads = out->options.threads;
    struct list_input input = {.feed = feed};
    list_worker *workers = allocate(threads, sizeof *workers);
    for (list_worker *each = workers; each < workers + threads; each++) {
        each->emitter.delivery = out;
        each->emitter.steps = job->kind == JOB_BARE ? &bare_origin : &report_origin;
        each->input = &input;
        each->plans = (plan_cache){.job = job,
                                   .kernel = out->options.kernel,
                                   .origin = feed->file ? ORIGIN_QUERY : ORIGIN_FLAGS};
        report_worker_init(each, columns);
    }
    pipeline_run(&steps, workers, sizeof *workers, threads);
    key_set usable = 0;
    bool lacks_op = false;
    for (list_worker *each = workers; each < workers + threads; each++) {
        usable |= each->plans.usable;
        lacks_op |= each->plans.lacks_op;
        row_emitter_free(&each->emitter);
        query_list_free(&each->list);
        plan_cache_free(&each->plans);
        report_worker_free(each);
    }
    free(workers);
    problem_pass_on(&input.failure, out->why);
    if (job->kind == JOB_REPORT && usable != 0 && !problem_is_set(out->why))
        check_unused_keys(out, usable, lacks_op);
}

bool list_run(delivery *out, const query_feed *feed)
{
    const struct job *job = out->job;
    bool is_asked = false;
    const query_feed of_region = {
        .fill = single_query_fill, .self = &is_asked, .file = job->where.file};
    const bool is_of_region = job->has_one_query && job->where.file;
    row_layout layout = {0};
    buffer columns = {0};
    delivery_expect_bytes(out, feed->source ? feed->source->size : 0);
    delivery_begin_input(out, feed->source, is_of_region ? job->where : (location){feed->file, 0});
    if ((job->kind == JOB_BARE ? single_query_layout(&layout, out)
                               : report_layout_make(&layout, &columns, job, out->why)) &&
        delivery_begin(out, &layout))
        run_workers(out, is_of_region ? &of_region : feed, (const void *)columns.data);
    delivery_end_input(out);
    row_layout_free(&layout);
    buffer_free(&columns);
    return !problem_is_set(out->why);
}
