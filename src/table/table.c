#include "table/table.h"

#include "plot/marks.h"
#include "table/worker.h"
#include "text/memory.h"

#include <stdlib.h>
#include <unistd.h>

enum { FOLD_CHUNK_SIZE = 128 << 10 };

typedef struct {
    delivery *out;
    table_worker *workers;
    table_input input;
    table_layout layout;
    table_head first; /* which the other tables must match */
} table_job;

static bool make_plan(table_input *input, problem *why)
{
    const struct job *job = input->job;
    const table_head *head = &input->head;
    const plan_request request = {.origin = ORIGIN_TABLE,
                                  .defaults = &job->values,
                                  .varying = head->binding.keys,
                                  .insisted = job->insisted,
                                  .from = head->binding.from,
                                  .dot_groups = head->delimiter == ';',
                                  .separator = job->output_delimiter};
    problem wrong = {0};
    if (!plan_make(&input->plan, &request, &wrong))
        problem_set(why, head->where, "%s%s%s%s", buffer_string(&wrong.text),
                    job->header ? " (the header is " : "",
                    job->header ? header_listing(&head->names).text : "", job->header ? ")" : "");
    problem_free(&wrong);
    return !problem_is_set(why);
}

static bool check_same_columns(table_job *self)
{
    const table_head *first = &self->first;
    table_head *head = &self->input.head;
    if (!self->input.job->header) {
        head->column_count = first->column_count;
        return true;
    }
    bool is_same = head->column_count == first->column_count;
    for (size_t i = 0; is_same && i < first->column_count; i++)
        is_same = span_equals_any_case(span_trim(csv_field(&head->names, i)),
                                       span_trim(csv_field(&first->names, i)));
    return is_same || fail(&self->out->run->why, head->where,
                           "the header (%s) is not that of %s (%s); give it a job of its own",
                           header_listing(&head->names).text, first->where.file,
                           header_listing(&first->names).text);
}

static void warn_of_no_header_keys(const table_job *self)
{
    const table_input *input = &self->input;
    const operation *op = input->job->op;
    const key_set given = input->head.binding.keys | input->job->values.given;
    if (op->header_keys != 0 && (op->header_keys & given) == 0)
        observer_tell(self->out->run->observer, NOTICE_WARNING, input->head.where, "%s",
                      op->no_header_keys);
}

static bool begin_output(table_job *self)
{
    table_input *input = &self->input;
    warn_of_no_header_keys(self);
    const bool ok = table_layout_make(&self->layout, input->job, &input->head, &input->plan,
                                      &self->out->run->why) &&
                    delivery_begin(self->out, buffer_span(&self->layout.header),
                                   buffer_span(&self->layout.comparisons));
    self->first = input->head;
    input->head.names = (csv_record){0};
    return ok;
}

static bool read_rows(table_job *self)
{
    table_input *input = &self->input;
    delivery *out = self->out;
    struct run *run = out->run;
    const bool is_first = self->first.column_count == 0;
    if (!table_head_read(&input->head, input->job, &input->stream, is_first ? run->observer : NULL,
                         &run->why) ||
        !make_plan(input, &run->why))
        return false;
    out->reading = (location){input->stream.source.name, input->head.first_row_line};
    out->counts.titles += input->head.title_lines;
    if (is_first && input->head.has_no_rows && !input->is_last) {
        out->counts.blank += span_count_line_ends(csv_stream_ahead(&input->stream));
        return true;
    }
    if (!(is_first ? begin_output(self) : check_same_columns(self)))
        return false;
    input->has_only_keys = binding_column_count(&input->head.binding) == input->head.column_count;
    out->source = &input->stream.source;
    pipeline_run(&table_steps, self->workers, sizeof *self->workers, run->threads);
    out->bytes_before += out->source->bytes_read;
    out->source = NULL;
    problem_pass_on(&input->failure, &run->why);
    return !problem_is_set(&run->why);
}

static bool read_table(table_job *self, const char *path, bool is_last)
{
    struct run *run = self->out->run;
    if (!csv_stream_open(&self->input.stream, files_readable_path(&run->files, path),
                         source_name(path), &run->why))
        return false;
    self->input.is_last = is_last;
    const bool ok = read_rows(self);
    csv_stream_close(&self->input.stream);
    csv_record_free(&self->input.head.names);
    return ok;
}

static void add_folded_rows(const table_job *self, chunk_output *made, results *found)
{
    const struct plan *plan = &self->input.plan;
    plan_format(plan, self->input.kernel, found);
    for (size_t i = 0; i < found->count; i++) {
        table_add_result(&made->output, plan, results_text(found, i),
                         self->input.job->output_delimiter);
        csv_end_record(&made->output);
        made->counts.wrote_root |= plan->hides_root && found->cells.depth[i] == 0;
        if (self->out->plot)
            marks_add_result(&made->marks, plan, found, i);
    }
    made->counts.written += found->count;
}

static bool write_fold(table_job *self)
{
    cell_tally *all = &self->workers[0].tally;
    tally_sort(all);
    for (unsigned i = 1; i < self->out->run->threads; i++) {
        tally_sort(&self->workers[i].tally);
        tally_merge(all, &self->workers[i].tally);
    }
    if (self->input.job->op->reduce)
        self->input.job->op->reduce(all);

    results *found = allocate(1, sizeof *found);
    chunk_output *made = &self->workers[0].emitter.outputs[0];
    bool ok = true;
    for (size_t next = 0; ok && next < all->count;) {
        for (found->count = 0; found->count < BATCH_ROWS && next < all->count; next++) {
            found->weight[found->count] = all->entries[next].weight;
            cell_put(&found->cells, found->count++, tally_entry_cell(&all->entries[next]));
        }
        add_folded_rows(self, made, found);
        if (made->output.size >= FOLD_CHUNK_SIZE || next == all->count)
            ok = delivery_commit(self->out, made);
    }
    buffer_free(&found->text);
    free(found);
    return ok;
}

/* 0 if any is not known. */
static uint64_t total_size(const struct run *run, const setting *inputs)
{
    uint64_t total = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        file_identity file =
            file_identify(files_readable_path(&run->files, inputs->items[i].data), STDIN_FILENO);
        file_identity_free(&file);
        if (file.size == 0)
            return 0;
        total += file.size;
    }
    return total;
}

static void free_worker(table_worker *self)
{
    row_emitter_free(&self->emitter);
    buffer_free(&self->chunk);
    buffer_free(&self->rewritten);
    csv_record_free(&self->odd_row);
    batch_free(self->rows);
    tally_free(&self->tally);
    free(self->index);
}

bool table_run(delivery *out)
{
    const unsigned threads = out->run->threads;
    const setting *inputs = out->job->inputs;
    table_job self = {.out = out, .workers = allocate(threads, sizeof(table_worker))};
    self.input = (table_input){.job = out->job, .kernel = out->run->kernel, .layout = &self.layout};
    for (table_worker *each = self.workers; each < self.workers + threads; each++) {
        each->emitter.delivery = out;
        each->emitter.format = &table_format;
        each->input = &self.input;
    }
    out->progress.bytes_total = total_size(out->run, inputs);
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++)
        ok = read_table(&self, inputs->items[i].data, i + 1 == inputs->count);
    ok = ok && (out->job->kind != JOB_FOLD || write_fold(&self));
    for (unsigned i = 0; i < threads; i++)
        free_worker(&self.workers[i]);
    free(self.workers);
    table_layout_free(&self.layout);
    csv_record_free(&self.first.names);
    return ok;
}
