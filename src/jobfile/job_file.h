/* Reads a job file and runs its jobs. */
#ifndef JOBFILE_JOB_FILE_H
#define JOBFILE_JOB_FILE_H

#include "run/run.h"

typedef struct {
    const settings *flags;  /* which override the jobs' keys */
    bool is_one_of_several; /* job files */
    bool uses_fast_items;   /* false leaves everything to libyaml, as the twin of the fast items */

    /* So that a test can take a short text down the paths of a long one */
    bool holds_no_queries;
    size_t chunk_size; /* 0 for the usual */
} job_file_options;

bool job_file_run(struct run *run, const char *path, const job_file_options *options);

#endif
