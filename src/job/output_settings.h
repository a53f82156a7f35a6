/* The settings that say how a job's rows are written. */
#ifndef JOB_OUTPUT_SETTINGS_H
#define JOB_OUTPUT_SETTINGS_H

#include "job/job.h"

bool job_read_output_settings(struct job *self, problem *why);

/* Whether the name promises a format that quadbatch does not write, as .parquet does. */
bool output_name_is_foreign(const char *path);

#endif
