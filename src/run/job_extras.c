#include "run/job_extras.h"

#include "job/path_settings.h"
#include "run/job_region.h"
#include "text/memory.h"

#include <stdlib.h>

bool job_extras_load(struct job *job, const delivery *out)
{
    job->extras.aggregates = allocate(1, sizeof *job->extras.aggregates);
    return job_compile_paths(job, &job->extras, out->why) && job_regions_load(job, out);
}

void job_extras_free(struct job *job)
{
    job_regions_free(job);
    job_free_paths(&job->extras);
    aggregate_set_free(job->extras.aggregates);
    free(job->extras.aggregates);
}
