/* A job's region, from its file or its box, and the outline for its plot. */
#ifndef RUN_JOB_REGION_H
#define RUN_JOB_REGION_H

#include "output/delivery.h"

/* Sets those that the job has among its extras. Free them even if this fails. */
bool job_regions_load(struct job *job, const delivery *out);
void job_regions_free(struct job *job);

#endif
