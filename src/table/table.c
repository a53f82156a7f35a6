#include "table/table.h"

#include "job/region_settings.h"
#include "table/open.h"
#include "text/memory.h"

#include <stdlib.h>
#include <unistd.h>

static bool make_plan(table_input *input, problem *why)
{
    const struct job *job = input->job;
    const table_head *head = &input->head;
    const plan_request request = {.origin = ORIGIN_TABLE,
                                  .extras = &job->extras,
                                  .defaults = &job->values,
                                  .varying = head->binding.keys,
                                  .insisted = job->insisted,
                                  .given_op = job->op,
                                  .from = head->binding.from,
                                  .dot_groups = head->delimiter == ';',
                                  .separator = job->result_separator};
    problem wrong = {0};
    if (!plan_make(&input->plan, &request, &wrong))
        problem_set(why, head->where, "%s%s%s%s", buffer_string(&wrong.text),
                    job->header ? " (the header is " : "",
                    job->header ? header_listing(&head->names).text : "", job->header ? ")" : "");
    problem_free(&wrong);
    return !problem_is_set(why);
}

static bool check_same_columns(table_job *self, const table_head *first)
{
    table_head *head = &self->input.head;
    if (!self->input.job->header) {
        head->column_count = first->column_count;
        return true;
    }
    bool is_same = head->column_count == first->column_count;
    for (size_t i = 0; is_same && i < first->column_count; i++)
        is_same = span_equals_any_case(span_trim(csv_field(&head->names, i)),
                                       span_trim(csv_field(&first->names, i)));
    return is_same || fail(self->out->why, head->where,
                           "the header (%s) is not that of %s (%s); give it a job of its own",
                           header_listing(&head->names).text, first->where.file,
                           header_listing(&first->names).text);
}

static void warn_of_same_place(const table_job *self)
{
    const table_input *input = &self->input;
    const char *warning = input->job->op->reads->same_for_all;
    if (warning && (input->plan.varying & PLACE_KEYS) == 0 &&
        binding_column_count(&input->head.binding) < input->head.column_count)
        observer_tell(self->out->options.observer, NOTICE_WARNING, input->head.where, "%s",
                      warning);
}

/* The first table's head is kept, for the others to be held to. */
static bool begin_sink(table_job *self, table_head *first)
{
    table_input *input = &self->input;
    const table_head *head = &input->head;
    if (!head->has_no_rows && !binding_check_operation(&head->binding, input->job, &head->names,
                                                       head->where, self->out->why))
        return false;
    binding_tell_overrides(&head->binding, input->job, &head->names, head->where,
                           self->out->options.observer);
    warn_of_same_place(self);
    delivery_take_header(self->out, &input->head.names, input->head.binding.keys,
                         input->head.binding.columns);
    const bool ok = input->sink->begin(self);
    *first = input->head;
    first->names = (csv_record){0};
    for (size_t i = 0; i < head->names.count; i++)
        csv_record_add(&first->names, csv_field(&head->names, i));
    return ok;
}

static bool read_rows(table_job *self, table_head *first)
{
    table_input *input = &self->input;
    table_source *from = &input->source;
    const table_head *head = &input->head;
    delivery *out = self->out;
    const bool is_first = !first->where.file;
    delivery_count_dropped(out, head->title_lines, 0);
    if (is_first && head->has_no_rows && !input->is_last) {
        delivery_count_dropped(out, 0, span_count_line_ends(csv_stream_ahead(&from->stream)));
        return true;
    }
    delivery_begin_input(out, &from->stream.source,
                         (location){from->stream.source.name, head->first_row_line});
    if (is_first ? begin_sink(self, first) : check_same_columns(self, first)) {
        from->column_count = head->column_count;
        from->has_only_keys = binding_column_count(&head->binding) == head->column_count;
        pipeline_run(&table_steps, self->workers, sizeof *self->workers, out->options.threads);
        problem_pass_on(&input->failure, out->why);
    }
    delivery_end_input(out);
    for (unsigned i = 0; i < out->options.threads; i++)
        records_free(&self->workers[i].records);
    return !problem_is_set(out->why);
}

static bool read_table(table_job *self, const char *path, table_head *first, struct job *settled)
{
    const delivery *out = self->out;
    bool ok = table_open(&self->input, files_readable_path(out->files, path), source_name(path),
                         first->where.file ? NULL : out->options.observer, out->why);
    if (ok && !first->where.file)
        table_head_settle_job(&self->input.head, settled);
    /* A format that names its columns has them whatever `header` says. That is then for the output.
     */
    if (ok && !first->where.file && !self->input.head.has_no_rows)
        settled->header = !self->input.head.lacks_header;
    ok = ok && make_plan(&self->input, out->why) && read_rows(self, first);
    table_close(&self->input);
    return ok;
}

static bool check_leading_zeros(const delivery *out)
{
    return job_region_pad(out->job) || !may_have_lost_zeros(&out->counts.quadkeys) ||
           fail(out->why, (location){out->reading.file, 0},
                "the quadkeys differ in length and none starts with 0, so they may have lost "
                "leading zeros; set pad to put them back (--depth N --pad, where N is the data "
                "set's own depth), or to false to take them as written (--no-pad)");
}

/* 0 if any is not known. */
static uint64_t total_size(const run_files *files, const setting *inputs)
{
    uint64_t total = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        file_identity file =
            file_identify(files_readable_path(files, inputs->items[i].data), STDIN_FILENO);
        file_identity_free(&file);
        if (file.size == 0)
            return 0;
        total += file.size;
    }
    return total;
}

bool table_run(delivery *out, const struct sink *sink, void *sink_state)
{
    const unsigned threads = out->options.threads;
    const setting *inputs = out->job->inputs;
    /* The first table decides what the job has left open, so the run goes by a copy. */
    const struct job *given = out->job;
    struct job settled = *given;
    out->job = &settled;
    table_job self = {.out = out,
                      .input = {.job = out->job,
                                .out = out,
                                .source.kernel = out->options.kernel,
                                .sink = sink,
                                .sink_state = sink_state},
                      .workers = allocate(threads, sizeof(table_worker))};
    for (unsigned i = 0; i < threads; i++) {
        table_worker *each = &self.workers[i];
        each->emitter.delivery = out;
        each->emitter.steps = &table_origin;
        each->number = i;
        each->input = &self.input;
    }
    delivery_expect_bytes(out, total_size(out->files, inputs));
    table_head first = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        self.input.is_last = i + 1 == inputs->count;
        ok = read_table(&self, inputs->items[i].data, &first, &settled);
    }
    ok = ok && table_check_named_keys(&self.input, out->why) && check_leading_zeros(out) &&
         (!sink->finish || sink->finish(&self));
    if (first.where.file && sink->end)
        sink->end(&self);
    for (unsigned i = 0; i < threads; i++)
        table_worker_free(&self.workers[i]);
    free(self.workers);
    row_layout_free(&self.layout);
    table_forget_keys(&self.input);
    csv_record_free(&first.names);
    out->job = given;
    return ok;
}
