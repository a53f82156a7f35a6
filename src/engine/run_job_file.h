/* Runs the jobs of a job file. */
#ifndef ENGINE_RUN_JOB_FILE_H
#define ENGINE_RUN_JOB_FILE_H

#include "engine/run.h"
#include "jobfile/job_file.h"

bool job_file_run(struct run *run, const char *path, const job_file_options *options);

#endif
