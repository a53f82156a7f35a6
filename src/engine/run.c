#include "engine/run.h"

#include "engine/engine.h"
#include "engine/extras.h"
#include "engine/summary.h"
#include "format/reader.h"
#include "output/delivery.h"
#include "output/keeping.h"
#include "table/binding.h"
#include "text/memory.h"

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

/* A lone table may be checked against itself. Among several, the baseline is a pattern's catch. */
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

bool run_admit(struct run *self, const struct job *next)
{
    const table_settings *table = &next->steps->table;
    const bool ok =
        (!next->inputs || table->header || (table->reader && table->reader != &csv_reader) ||
         binding_by_position(&(binding){0}, next->steps, &self->why)) &&
        admit_file(self, next, next->baseline, ROLE_BASELINE) &&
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
                    .id_column = NO_ID_COLUMN,
                    .job_number = self->finished,
                    .files = &self->files,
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
    verdicts_check_steps(&self->verdicts, &self->finished, &self->why);
    const bool is_done = !problem_is_set(&self->why);
    if (!is_done)
        self->options.observer->notice(NOTICE_ERROR, problem_location(&self->why),
                                       buffer_span(&self->why.text));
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
    return ok;
}
