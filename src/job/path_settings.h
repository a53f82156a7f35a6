/* A job's template and pattern. */
#ifndef JOB_PATH_SETTINGS_H
#define JOB_PATH_SETTINGS_H

#include "job/job.h"

/* Sets those two of the extras. If it fails, there is nothing to free. */
bool job_compile_paths(const struct job *self, plan_extras *extras, problem *why);
void job_free_paths(plan_extras *extras);

#endif
