/* Turns a job's name and paths as they were written into what they stand for. Variables are filled
 * in first, so that one may hold an absolute path or a pattern. A relative path then gets its job
 * file's folder, and last an input that is a pattern becomes the files that match. */
#ifndef JOB_PATHS_H
#define JOB_PATHS_H

#include "job/job.h"

/* Points the step's name and paths at settings in its `resolved`, and checks the paths. */
bool step_resolve_paths(struct step *self, const job_sources *from, problem *why);

/* Whether a name is among a job_sources' used_variables. */
bool variable_is_listed(const buffer *used, span name);

#endif
