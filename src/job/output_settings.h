/* The settings that say how a job's rows are written. */
#ifndef JOB_OUTPUT_SETTINGS_H
#define JOB_OUTPUT_SETTINGS_H

#include "job/job.h"

bool job_read_output_settings(struct job *self, problem *why);

#endif
