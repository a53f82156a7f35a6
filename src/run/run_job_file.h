/* Runs the jobs of a job file. */
#ifndef RUN_RUN_JOB_FILE_H
#define RUN_RUN_JOB_FILE_H

#include "jobfile/job_file.h"
#include "run/run.h"

bool job_file_run(struct run *run, const char *path, const job_file_options *options);

#endif
