#include "run/job_extras.h"

#include "job/path_settings.h"

bool job_extras_load(struct job *job, const delivery *out)
{
    return job_compile_paths(job, &job->extras, out->why);
}

void job_extras_free(struct job *job)
{
    job_free_paths(&job->extras);
}
