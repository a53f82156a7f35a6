#include "output/delivery.h"

#include "io/path.h"
#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

static bool open_file(delivery *self, const char *path, file_role role, run_file **file)
{
    struct run *run = self->run;
    const bool as_scratch = run->mode != MODE_WRITE && role != ROLE_BASELINE;
    if (!path || (as_scratch && (path_is_standard(path) || role == ROLE_PLOT)))
        return true;
    *file = files_claim(&run->files, path, role, run->finished, self->job->where, &run->why);
    return *file && file_open(*file, as_scratch, &run->why);
}

/* Where jobs share a baseline, the first rewrites it and the others are compared with that. */
static bool open_baseline(delivery *self, span header, span comparisons)
{
    struct run *run = self->run;
    const struct job *job = self->job;
    if (!job->baseline || run->mode == MODE_WRITE)
        return true;
    const char *path = files_readable_path(&run->files, job->baseline);
    if (run->mode == MODE_UPDATE && path == job->baseline)
        return open_file(self, path, ROLE_BASELINE, &self->new_baseline) &&
               file_begin_rows(self->new_baseline, header, job->output_header, job->where,
                               &run->why);
    const baseline_format format = {header, comparisons, job->output_delimiter, job->output_header};
    self->baseline = baseline_open(path, job->baseline, &format, &self->findings, &run->why);
    return self->baseline != NULL;
}

bool delivery_begin(delivery *self, span header, span comparisons)
{
    const struct job *job = self->job;
    problem *why = &self->run->why;
    if (!open_file(self, job->output, ROLE_OUTPUT, &self->output) ||
        !open_file(self, job->rejects, ROLE_REJECTS, &self->rejects) ||
        !open_file(self, job->plot, ROLE_PLOT, &self->plot_file) ||
        !open_baseline(self, header, comparisons))
        return false;
    const char *file = self->reading.file ? self->reading.file : "";
    if (self->plot_file)
        self->plot =
            plot_new(self->run->kernel, job->name ? job->name : file + path_directory(file).size);
    return (!self->rejects || file_begin_rows(self->rejects, SPAN("source,line,reason,text\n"),
                                              true, job->where, why)) &&
           (!self->output ||
            file_begin_rows(self->output, header, job->output_header, job->where, why));
}

bool delivery_shows(const delivery *self, row_state state)
{
    /* Other kinds of job do not write their bad rows, so no baseline can vouch for one. */
    const bool baseline_decides = self->run->mode != MODE_WRITE && self->job->baseline &&
                                  self->job->kind & (JOB_TABLE | JOB_REPORT);
    return state != ROW_ERROR || (self->job->on_error != ON_ERROR_SKIP && !baseline_decides);
}

static location place_of(const delivery *self, uint64_t line)
{
    return self->reading.file ? (location){self->reading.file, self->reading.line + line} : NOWHERE;
}

static void show_note(delivery *self, location where, span message)
{
    if (self->run->mode == MODE_WRITE) {
        self->run->observer->notice(NOTICE_ERROR, where, message);
        return;
    }
    if (where.file) {
        utf8_add_printable(&self->findings, span_of(where.file));
        buffer_printf(&self->findings, ":%s: ", index_phrase(where.line).text);
    }
    buffer_add(&self->findings, message);
    buffer_add_byte(&self->findings, '\n');
}

static void add_reject(const delivery *self, buffer *out, location where, span reason, span text)
{
    const bool escape = self->job->escape_rejects;
    csv_add_field(out, span_of(where.file ? where.file : "command line"), ',', escape);
    buffer_set_end(out, print_integer(buffer_reserve(out, INTEGER_WIDTH), where.line));
    buffer_add_byte(out, ',');
    csv_add_field(out, reason, ',', escape);
    csv_add_field(out, text, ',', escape);
    csv_end_record(out);
}

static bool deliver_notes(delivery *self, const chunk_output *arrived)
{
    const row_note *notes = (const void *)arrived->notes.data;
    buffer rejected = {0};
    for (size_t i = 0; i < arrived->notes.size / sizeof *notes; i++) {
        const location where = place_of(self, notes[i].line);
        const span message = buffer_part(&arrived->note_text, notes[i].message);
        if (self->shown < MESSAGES_SHOWN && delivery_shows(self, notes[i].state)) {
            self->shown++;
            show_note(self, where, message);
        }
        if (self->rejects && notes[i].state >= ROW_ERROR)
            add_reject(self, &rejected, where, message,
                       buffer_part(&arrived->note_text, notes[i].row_text));
    }
    const bool ok = rejected.size == 0 ||
                    output_write(&self->rejects->output, buffer_span(&rejected), &self->run->why);
    buffer_free(&rejected);
    return ok;
}

static bool deliver_output(delivery *self, const chunk_output *arrived)
{
    const span rows = buffer_span(&arrived->output);
    problem *why = &self->run->why;
    if (self->output && self->output->output.is_terminal)
        self->run->observer->progress(NULL);
    return (!self->output || output_write(&self->output->output, rows, why)) &&
           (!self->new_baseline || output_write(&self->new_baseline->output, rows, why)) &&
           (!self->baseline ||
            baseline_compare(self->baseline, rows, arrived->counts.written, why));
}

bool delivery_commit(delivery *self, chunk_output *arrived)
{
    bool ok = deliver_output(self, arrived) && deliver_notes(self, arrived);
    if (ok && problem_is_set(&arrived->failure))
        ok = fail(&self->run->why, place_of(self, arrived->failure.line), "%s",
                  buffer_string(&arrived->failure.text));
    if (self->plot)
        plot_add(self->plot, (const void *)arrived->marks.data,
                 arrived->marks.size / sizeof(plot_mark));
    row_counts_add(&self->counts, &arrived->counts);
    self->reading.line += arrived->lines;
    self->progress.rows = larger(row_counts_total(&self->counts), self->counts.written);
    if (arrived->bytes_read > 0)
        self->progress.bytes_done = self->bytes_before + arrived->bytes_read;
    self->run->observer->progress(&self->progress);
    chunk_output_clear(arrived);
    if (!ok && self->source)
        source_cancel(self->source);
    return ok;
}

bool delivery_finish(delivery *self)
{
    problem *why = &self->run->why;
    bool ok = !self->baseline || baseline_finish(self->baseline, why);
    self->run->observer->progress(NULL);
    if (ok && self->plot) {
        buffer picture = {0};
        plot_draw(self->plot, &picture);
        ok = output_write(&self->plot_file->output, buffer_span(&picture), why);
        buffer_free(&picture);
    }
    run_file *const files[] = {self->output, self->rejects, self->new_baseline, self->plot_file};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ok = ok && (!files[i] || output_pause(&files[i]->output, why));
    return ok;
}

void delivery_free(delivery *self)
{
    baseline_free(self->baseline);
    plot_free(self->plot);
    buffer_free(&self->findings);
}
