#include "output/delivery.h"

#include "io/path.h"
#include "text/memory.h"
#include "text/print.h"

#include <stdlib.h>

static bool open_file(delivery *self, const char *path, file_role role, run_file **file)
{
    const bool as_scratch = self->options.mode != MODE_WRITE && role != ROLE_BASELINE;
    if (!path || (as_scratch && (path_is_standard(path) || role == ROLE_PLOT)))
        return true;
    *file = files_claim(self->files, path, role, self->job_number, self->job->where, self->why);
    return *file && file_open(*file, as_scratch, self->why);
}

static bool writes_header(const delivery *self)
{
    return self->job->output_header && !self->layout->lacks_header;
}

static bool begin_rows(delivery *self, run_file *file, const struct writer *writer)
{
    buffer header = {0};
    if (writer->write_header)
        writer->write_header(self->layout, &header);
    file->has_tabs = self->layout->delimiter == '\t';
    const bool ok = file_begin_rows(file, writer, buffer_span(&header), writes_header(self),
                                    self->job->where, self->why);
    buffer_free(&header);
    return ok;
}

static bool read_baseline(delivery *self, const char *path, findings *found, problem *why)
{
    const struct job *job = self->job;
    const bool is_bare = self->compared_as->is_bare;
    const size_t count = is_bare ? 1 : schema_count(&self->layout->columns);
    baseline_column *columns = allocate(count, sizeof *columns);
    buffer header = {0};
    if (is_bare) {
        buffer_add(&header, SPAN("result\n"));
        columns[0] = (baseline_column){COLUMN_RESULT, HOLDS_RESULT};
    } else {
        self->compared_as->write_header(self->layout, &header);
    }
    self->baseline_needs_names =
        is_bare || !compared_columns_describe(columns, self->layout, job->kind, &self->table);
    self->baseline_needs_sources = self->baseline_needs_names || job->kind == JOB_REPORT;
    const baseline_format format = {
        .header = buffer_span(&header),
        .columns = columns,
        .column_count = count,
        .delimiter = self->layout->delimiter,
        .has_header = writes_header(self) && self->compared_as->write_header,
        .is_exact = self->new_baseline != NULL,
        .most_shown = self->options.max_messages > 0 ? UINT64_MAX : USUAL_BASELINE_MESSAGES};
    self->baseline = baseline_open(path, job->baseline, &format, found, why);
    buffer_free(&header);
    free(columns);
    return self->baseline != NULL;
}

/* An update reads the old baseline only to count the changes, so no fault in that can stop it. */
static void drop_old_baseline(delivery *self, problem *fault)
{
    baseline_free(self->baseline);
    self->baseline = NULL;
    problem_free(fault);
}

static void read_old_baseline(delivery *self)
{
    static findings unshown;
    problem fault = {0};
    /* Under another header, every row has changed. */
    if (self->new_baseline->output.draft.replaces &&
        (!read_baseline(self, self->job->baseline, &unshown, &fault) ||
         baseline_differences(self->baseline) > 0))
        drop_old_baseline(self, &fault);
    self->baseline_needs_names = self->baseline_needs_sources = false;
}

/* NULL ends the comparison. */
static bool compare_with_baseline(delivery *self, const written_rows *rows)
{
    problem fault = {0};
    if (!self->baseline || (rows ? baseline_compare(self->baseline, *rows, &fault)
                                 : baseline_finish(self->baseline, &fault)))
        return true;
    if (self->new_baseline)
        drop_old_baseline(self, &fault);
    problem_pass_on(&fault, self->why);
    return self->new_baseline != NULL;
}

/* A report's keep can leave out every column that a wrong answer would change. */
static bool check_results_are_kept(delivery *self)
{
    const struct job *job = self->job;
    return job->kind != JOB_REPORT || report_shows_results(self->layout) ||
           fail(self->why, job->where,
                "keep has no result, so the baseline would pass any answer; add result to keep");
}

/* Where jobs share a baseline, the first rewrites it and the others are compared with that. */
static bool open_baseline(delivery *self)
{
    const struct job *job = self->job;
    if (self->marker) {
        self->compared_as = job->writer;
        if (self->options.max_messages == 0)
            self->findings.most = USUAL_BASELINE_MESSAGES;
        return true;
    }
    if (!job->baseline || self->options.mode == MODE_WRITE)
        return true;
    if (!check_results_are_kept(self))
        return false;
    /* A single query's bare results are their own baseline. Every other is CSV. */
    self->compared_as =
        job->writes_results_alone && job->writer->is_bare ? job->writer : &csv_writer;
    const char *path = files_readable_path(self->files, job->baseline);
    if (self->options.mode != MODE_UPDATE || path != job->baseline)
        return read_baseline(self, path, &self->findings, self->why);
    if (!open_file(self, path, ROLE_BASELINE, &self->new_baseline))
        return false;
    read_old_baseline(self);
    return begin_rows(self, self->new_baseline, self->compared_as);
}

static bool is_like_expect(span name)
{
    return (name.size > strlen("expect") &&
            span_is((span){name.data, strlen("expect")}, "expect")) ||
           suggestion_distance(name, SPAN("expect")) == 1 ||
           span_is_among(name, "answer correct want wanted");
}

void delivery_take_header(delivery *self, const csv_record *names, key_set bound,
                          const uint32_t columns[KEY_COUNT])
{
    self->table = (table_keys){.bound = bound, .id_column = NO_ID_COLUMN};
    memcpy(self->table.columns, columns, sizeof self->table.columns);
    for (size_t i = names->count; i-- > 0;)
        if (span_is(span_trim(csv_field(names, i)), "id"))
            self->table.id_column = (uint32_t)i;
    for (size_t i = names->count; i-- > 0;)
        if (is_like_expect(span_trim(csv_field(names, i))))
            self->likely_expect = quoted(span_trim(csv_field(names, i)));
}

static char rejects_delimiter(const struct job *job)
{
    return job->rejects && path_has_format_suffix(job->rejects, ".tsv") ? '\t' : ',';
}

/* Working must not replace the report that a job file names, so only a flag sends it to a file. */
static const char *output_path(const delivery *self)
{
    const setting *named = self->job->settings[SET_OUTPUT];
    return self->options.shows_working && named && named->where.file ? "-" : self->job->output;
}

bool delivery_begin(delivery *self, const row_layout *layout)
{
    static const struct writer working = {.name = "working", .between = "\n"};
    const struct job *job = self->job;
    self->layout = layout;
    self->findings.most = self->options.max_messages > 0 ? self->options.max_messages : UINT64_MAX;
    if (!open_file(self, output_path(self), ROLE_OUTPUT, &self->output) ||
        !open_file(self, job->rejects, ROLE_REJECTS, &self->rejects) ||
        !open_file(self, job->plot, ROLE_PLOT, &self->plot_file) || !open_baseline(self))
        return false;
    if (self->plot_file)
        self->plot = plot_for_job(job, &self->extras[job->step_count - 1], self->options.kernel,
                                  self->reading.file);
    const char between = rejects_delimiter(job);
    return (!self->rejects ||
            file_begin_rows(
                self->rejects, &csv_writer,
                span_of(phrase_of("source%cline%creason%ctext\n", between, between, between).text),
                true, job->where, self->why)) &&
           (!self->output ||
            begin_rows(self, self->output, self->options.shows_working ? &working : job->writer));
}

void delivery_begin_input(delivery *self, const source *from, location start)
{
    self->source = from;
    self->reading = start;
}

void delivery_end_input(delivery *self)
{
    self->bytes_before += self->source ? self->source->bytes_read : 0;
    self->source = NULL;
}

bool delivery_shows(const delivery *self, row_state state)
{
    /* A baseline cannot vouch for a bad row that is not written. */
    const bool baseline_decides =
        self->options.mode != MODE_WRITE && self->job->baseline && self->job->writes_bad_rows;
    return state != ROW_ERROR || self->options.is_strict ||
           (self->job->on_error != ON_ERROR_SKIP && !baseline_decides);
}

static location place_of(const delivery *self, uint64_t line)
{
    return self->reading.file ? (location){self->reading.file, self->reading.line + line} : NOWHERE;
}

static void show_note(delivery *self, location where, span message)
{
    if (self->options.mode == MODE_WRITE)
        self->options.observer->notice(NOTICE_ERROR, where, message);
    else
        findings_add(&self->findings, where, message);
}

static void add_reject(const delivery *self, buffer *out, location where, span reason, span text)
{
    const bool escape = self->job->escape_rejects;
    const char delimiter = rejects_delimiter(self->job);
    csv_add_field(out, span_of(where.file ? where.file : "command line"), delimiter, escape);
    buffer_set_end(out, print_integer(buffer_reserve(out, INTEGER_WIDTH), where.line));
    buffer_add_byte(out, delimiter);
    csv_add_field(out, reason, delimiter, escape);
    csv_add_field(out, text, delimiter, escape);
    csv_end_record(out);
}

static bool deliver_notes(delivery *self, const chunk_output *arrived)
{
    const row_note *notes = (const void *)arrived->notes.data;
    buffer rejected = {0};
    for (size_t i = 0; i < arrived->notes.size / sizeof *notes; i++) {
        const location where = place_of(self, notes[i].line);
        if (notes[i].lacks_expect) {
            if (self->lacking_expect.size / sizeof where < delivery_most_row_messages(self))
                *(location *)buffer_push(&self->lacking_expect, sizeof where) = where;
            continue;
        }
        const span message = buffer_part(&arrived->note_text, notes[i].message);
        if (self->shown < delivery_most_row_messages(self) &&
            delivery_shows(self, notes[i].state)) {
            self->shown++;
            show_note(self, where, message);
        }
        if (self->rejects && notes[i].state >= ROW_ERROR)
            add_reject(self, &rejected, where, message,
                       buffer_part(&arrived->note_text, notes[i].row_text));
    }
    const bool ok =
        rejected.size == 0 || file_write(self->rejects, buffer_span(&rejected), self->why);
    buffer_free(&rejected);
    return ok;
}

static bool deliver_output(delivery *self, const chunk_output *arrived)
{
    const span compared =
        buffer_span(delivery_compares_apart(self) ? &arrived->compared : &arrived->output);
    run_file *file = self->output;
    if (file && file->output.is_terminal)
        self->options.observer->progress(NULL);
    return (!file ||
            file_add_rows(file,
                          buffer_span(file->output.codec ? &arrived->packed : &arrived->output),
                          self->why)) &&
           (!self->new_baseline ||
            output_write(&self->new_baseline->output, compared, self->why)) &&
           (!self->marker || marker_compare(self->marker, compared, &self->findings, self->why)) &&
           compare_with_baseline(self, &(written_rows){compared, buffer_span(&arrived->sources),
                                                       arrived->counts.written, 0});
}

bool delivery_commit(delivery *self, chunk_output *arrived)
{
    bool ok = deliver_output(self, arrived) && deliver_notes(self, arrived);
    if (ok && problem_is_set(&arrived->failure))
        ok = fail(self->why, place_of(self, arrived->failure.line), "%s",
                  buffer_string(&arrived->failure.text));
    if (self->plot)
        plot_add(self->plot, (const void *)arrived->marks.data,
                 arrived->marks.size / sizeof(plot_mark));
    row_counts_add(&self->counts, &arrived->counts);
    self->reading.line += arrived->lines;
    self->progress.rows = larger(self->counts.read, self->counts.written);
    if (arrived->bytes_read > 0)
        self->progress.bytes_done = self->bytes_before + arrived->bytes_read;
    self->options.observer->progress(&self->progress);
    chunk_output_clear(arrived);
    if (!ok && self->source)
        source_cancel(self->source);
    return ok;
}

static void show_queries_lacking_expect(delivery *self)
{
    const location *places = (const void *)self->lacking_expect.data;
    const size_t count =
        smaller(self->lacking_expect.size / sizeof *places, delivery_rows_lacking_expect(self));
    for (size_t i = 0; i < count && self->shown < delivery_most_row_messages(self);
         i++, self->shown++)
        show_note(self, places[i],
                  SPAN("the query has no expect, which --strict does not allow; give it one, or "
                       "remove the query"));
}

bool delivery_finish(delivery *self)
{
    problem *why = self->why;
    bool ok = compare_with_baseline(self, NULL) &&
              (!self->marker || marker_finish(self->marker, &self->findings, why));
    self->options.observer->progress(NULL);
    show_queries_lacking_expect(self);
    if (ok && self->plot) {
        buffer picture = {0};
        plot_draw(self->plot, &picture);
        ok = output_write(&self->plot_file->output, buffer_span(&picture), why);
        buffer_free(&picture);
    }
    run_file *const files[] = {self->output, self->rejects, self->new_baseline, self->plot_file};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ok = ok && (!files[i] || file_end_rows(files[i], why));
    return ok;
}

void delivery_free(delivery *self)
{
    baseline_free(self->baseline);
    plot_free(self->plot);
    findings_free(&self->findings);
    buffer_free(&self->lacking_expect);
}
