#include "engine/run.h"

#include "engine/engine.h"
#include "engine/extras.h"
#include "engine/verdict.h"
#include "format/reader.h"
#include "job/paths.h"
#include "output/delivery.h"
#include "output/files.h"
#include "table/table.h"
#include "text/memory.h"

#include <stdlib.h>
#include <unistd.h>

bool run_protect_job_file(struct run *self, const char *path)
{
    return files_claim(&self->files, path, ROLE_JOB_FILE, 0, NOWHERE, &self->why) != NULL;
}

/* The job's tables, then its outline and its steps' regions. NULL after the last. */
static const char *path_read(const struct job *job, size_t index)
{
    for (size_t i = 0; i < 2 + job->step_count; i++) {
        const setting *paths = i == 0   ? job->inputs
                               : i == 1 ? job->settings[SET_OUTLINE]
                                        : job->steps[i - 2].settings[SET_REGION];
        const size_t count = paths ? paths->count : 0;
        if (index < count)
            return paths->items[index].data;
        index -= count;
    }
    return NULL;
}

/* A single table may be its own baseline. A baseline among several inputs was most likely matched
 * by their pattern by mistake. */
static bool check_baseline_not_input(struct run *self, const struct job *next, const run_file *file)
{
    const setting *inputs = next->inputs;
    for (size_t i = 0; inputs && inputs->count > 1 && i < inputs->count; i++)
        if (files_find(&self->files, inputs->items[i].data) == file)
            return fail(&self->why, next->where,
                        "the baseline %s is also among the job's inputs; if a pattern matches it, "
                        "move the baseline to another folder, or narrow the pattern",
                        quoted(span_of(next->baseline)).text);
    return true;
}

static bool admit_file(struct run *self, const struct job *next, const char *path, file_role role)
{
    if (!path)
        return true;
    run_file *file = files_claim(&self->files, path, role, self->admitted, next->where, &self->why);
    if (!file)
        return false;
    if (role == ROLE_OUTPUT || role == ROLE_REJECTS)
        folders_plan_file(&self->folders, path);
    if (role == ROLE_BASELINE && self->options.mode == MODE_CHECK && !file->identity.exists)
        return fail(&self->why, next->where,
                    "the baseline %s is not there; to make it, run once with --update-baseline in "
                    "place of --check",
                    quoted(span_of(path)).text);
    if (role == ROLE_BASELINE && self->options.mode != MODE_WRITE &&
        !check_baseline_not_input(self, next, file))
        return false;
    const bool is_written = role != ROLE_BASELINE || self->options.mode == MODE_UPDATE;
    for (size_t i = 0; is_written && path_read(next, i); i++)
        if (!file_check_not_input(file, path_read(next, i), next->where, &self->why))
            return false;
    return !is_written || files_admit_write(&self->files, file, next->where, &self->why);
}

/* A job whose keys only suit a sheet is refused before any job runs, if its header can be seen. */
static bool check_is_sheet(struct run *self, const struct job *next)
{
    const problem *fault = &next->as_table_fault;
    if (!next->inputs || !problem_is_set(fault))
        return true;
    const char *path = next->inputs->items->data;
    if (path_is_standard(path) || files_find(&self->files, path))
        return true;
    if (access(path, F_OK) != 0) {
        problem_copy(fault, &self->why);
        return false;
    }
    table_input input = {.step = *next->steps,
                         .extras = &next->steps->extras,
                         .inputs = next->inputs,
                         .job = next,
                         .options = &self->options,
                         .files = &self->files};
    const bool ok = path_file_size(path) == 0 || table_open_next(&input, &self->why);
    table_input_free(&input);
    return ok;
}

bool run_admit(struct run *self, const struct job *next)
{
    const table_settings *table = &next->steps->table;
    const bool ok =
        (!next->inputs || table->header || (table->reader && table->reader != &csv_reader) ||
         binding_by_position(&(binding){0}, next->steps, &self->why)) &&
        check_is_sheet(self, next) && admit_file(self, next, next->baseline, ROLE_BASELINE) &&
        admit_file(self, next, next->output, ROLE_OUTPUT) &&
        admit_file(self, next, next->rejects, ROLE_REJECTS) &&
        admit_file(self, next, next->plot, ROLE_PLOT);
    for (size_t i = 0; path_read(next, i); i++)
        files_note_read(&self->files, path_read(next, i));
    self->admitted++;
    return ok;
}

static bool conclude_job(struct run *self, const delivery *done)
{
    job_verdict verdict = summary_faults(done) > 0 ? JOB_FAILED : JOB_PASSED;
    summary_tell(done);
    if (self->options.mode != MODE_WRITE && !verdict_give(&self->verdicts, done, &verdict))
        return false;
    self->finished++;
    self->passed += verdict == JOB_PASSED;
    self->failed += verdict == JOB_FAILED;
    return true;
}

bool run_job(struct run *self, const struct job *next, const query_feed *feed)
{
    delivery out = {.options = self->options,
                    .job = next,
                    .table.id_column = NO_ID_COLUMN,
                    .job_number = self->finished,
                    .files = &self->files,
                    .marker = self->marker,
                    .why = &self->why};
    for (size_t i = 0; path_read(next, i); i++)
        verdicts_note_read(&self->verdicts, files_find(&self->files, path_read(next, i)));
    const bool ok = extras_load(&out) && engine_run(&out, feed) && delivery_finish(&out) &&
                    conclude_job(self, &out);
    delivery_free(&out);
    extras_free(&out);
    self->ended_in_a_job = !ok;
    return ok;
}

bool run_end(struct run *self)
{
    verdicts_check_feeders(&self->verdicts, &self->finished, &self->why);
    const bool is_done = !observer_tell_problem(self->options.observer, &self->why);
    const bool ok =
        files_keep(&self->files, is_done ? SIZE_MAX : self->finished, self->options.observer) &&
        is_done;
    files_free(&self->files);
    folders_free(&self->folders);
    buffer_free(&self->used_variables);
    if (ok && self->options.mode != MODE_WRITE)
        observer_tell(self->options.observer, NOTICE_VERDICT, NOWHERE, "%zu passed, %zu failed",
                      self->passed, self->failed);
    verdicts_end(&self->verdicts, &self->why);
    problem_free(&self->why);
    const bool is_reported =
        junit_close(&self->verdicts.junit, !self->files.skips_sync, &self->why);
    observer_tell_problem(self->options.observer, &self->why);
    problem_free(&self->why);
    return ok && is_reported;
}

/* Each job is admitted before the next is prepared, since a pattern may match an earlier output. */
static bool run_group(struct run *run, const job_group *group)
{
    /* The sender of a pipe may have made files since it sent the last job. */
    run->folders.epoch = group->source->size == 0 ? group->source->bytes_read : 0;
    struct job *jobs = allocate(group->count, sizeof *jobs);
    bool ok = true;
    for (size_t i = 0; ok && i < group->count; i++) {
        job_sources sources = group->jobs[i].sources;
        sources.folders = &run->folders;
        sources.used_variables = &run->used_variables;
        ok = job_prepare(&jobs[i], &sources, &run->why) && run_admit(run, &jobs[i]);
    }
    for (size_t i = 0; ok && i < group->count; i++)
        ok = run_job(run, &jobs[i], &group->jobs[i].feed);
    for (size_t i = 0; i < group->count; i++)
        job_free(&jobs[i]);
    free(jobs);
    return ok;
}

bool job_file_run(struct run *run, const char *path, const job_file_options *options)
{
    job_file_reader *file = job_file_open(path, options, run->options.kernel, &run->why);
    if (!file)
        return false;
    /* A job counts as finished only once its whole document has been read without a fault. */
    size_t finished = run->finished;
    bool ok = true;
    for (job_group group; ok && job_file_next(file, &group, &run->why);) {
        ok = run_group(run, &group);
        if (group.ends_document)
            finished = run->finished;
    }
    run->finished = finished;
    ok = ok && !problem_is_set(&run->why);
    run->files.has_unread_jobs |= !ok && !job_file_is_all_read(file);
    job_file_close(file);
    return ok;
}

static bool is_set(const setting *pairs, span name)
{
    for (size_t i = 0; i < pairs->count; i += 2)
        if (span_equals(buffer_span(&pairs->items[i]), name))
            return true;
    return false;
}

void run_check_unused_variables(struct run *run, const settings *flags)
{
    const setting *pairs = settings_get(flags, SET_VARS);
    const buffer *used = &run->used_variables;
    for (size_t i = 0; pairs && i < pairs->count; i += 2) {
        suggestion likely = {.typed = buffer_span(&pairs->items[i])};
        if (variable_is_listed(used, likely.typed))
            continue;
        for (size_t at = 0; at < used->size; at += strlen(used->data + at) + 1)
            if (!is_set(pairs, span_of(used->data + at)))
                suggestion_offer(&likely, used->data + at);
        const phrase complaint =
            phrase_of("--set %s is in no job's paths or name; %s", quoted(likely.typed).text,
                      suggestion_advice(&likely, "write it there as ${NAME}, or remove it").text);
        if (likely.best) {
            problem_set(&run->why, NOWHERE, "%s", complaint.text);
            run->finished = 0;
            return;
        }
        observer_tell(run->options.observer, NOTICE_WARNING, NOWHERE, "%s", complaint.text);
    }
}
