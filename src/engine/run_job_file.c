#include "engine/run_job_file.h"

#include "text/memory.h"

#include <stdlib.h>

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
