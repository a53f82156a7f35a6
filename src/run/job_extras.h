/* What a job's plans need beside its values: its template and pattern. */
#ifndef RUN_JOB_EXTRAS_H
#define RUN_JOB_EXTRAS_H

#include "output/delivery.h"

/* Fills the job's extras. Free them even if this fails. */
bool job_extras_load(struct job *job, const delivery *out);
void job_extras_free(struct job *job);

#endif
