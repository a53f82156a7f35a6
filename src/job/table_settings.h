/* The settings that say how a job's tables are read. */
#ifndef JOB_TABLE_SETTINGS_H
#define JOB_TABLE_SETTINGS_H

#include "job/job.h"

bool job_read_table_settings(struct job *self, const job_sources *from, problem *why);

#endif
