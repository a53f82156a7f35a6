#include "run/run.h"

#include "list/list.h"
#include "output/delivery.h"
#include "run/job_extras.h"
#include "run/summary.h"
#include "table/binding.h"
#include "table/table.h"

bool run_protect_job_file(struct run *self, const char *path)
{
    return files_claim(&self->files, path, ROLE_JOB_FILE, 0, NOWHERE, &self->why) != NULL;
}

static bool admit_file(struct run *self, const struct job *next, const char *path, file_role role)
{
    if (!path)
        return true;
    const run_file *file =
        files_claim(&self->files, path, role, self->admitted, next->where, &self->why);
    if (!file)
        return false;
    if (role == ROLE_BASELINE && self->mode == MODE_CHECK && !file->identity.exists)
        return fail(&self->why, next->where,
                    "the baseline %s is not there; make it with --update-baseline",
                    quoted(span_of(path)).text);
    const bool is_written = role != ROLE_BASELINE || self->mode == MODE_UPDATE;
    for (size_t i = 0; is_written && next->inputs && i < next->inputs->count; i++)
        if (!file_check_not_input(file, next->inputs->items[i].data, next->where, &self->why))
            return false;
    return true;
}

bool run_admit(struct run *self, const struct job *next)
{
    const bool ok = (!job_reads_tables(next) || next->header ||
                     binding_by_position(&(binding){0}, next, &self->why)) &&
                    admit_file(self, next, next->baseline, ROLE_BASELINE) &&
                    admit_file(self, next, next->output, ROLE_OUTPUT) &&
                    admit_file(self, next, next->rejects, ROLE_REJECTS) &&
                    admit_file(self, next, next->plot, ROLE_PLOT);
    self->admitted++;
    return ok;
}

bool run_job(struct run *self, const struct job *next, const query_feed *feed)
{
    struct job job = *next;
    delivery out = {.options = {self->kernel, self->threads, self->mode, self->observer},
                    .job = &job,
                    .job_number = self->finished,
                    .files = &self->files,
                    .why = &self->why};
    bool has_passed = false;
    const bool ok =
        job_extras_load(&job, &out) &&
        (job_reads_tables(next) ? table_run(&out, next->op->fold ? &fold_sink : &write_sink, NULL)
                                : list_run(&out, feed)) &&
        delivery_finish(&out) && summary_give(&out, &has_passed);
    delivery_free(&out);
    job_extras_free(&job);
    self->finished += ok;
    *(has_passed ? &self->passed : &self->failed) += ok;
    return ok;
}

bool run_end(struct run *self)
{
    files_close(&self->files, problem_is_set(&self->why) ? self->finished : SIZE_MAX, &self->why);
    const bool ok = !problem_is_set(&self->why);
    if (!ok)
        self->observer->notice(NOTICE_ERROR, problem_location(&self->why),
                               buffer_span(&self->why.text));
    else if (self->mode != MODE_WRITE)
        observer_tell(self->observer, NOTICE_VERDICT, NOWHERE, "%zu passed, %zu failed",
                      self->passed, self->failed);
    problem_free(&self->why);
    return ok;
}
