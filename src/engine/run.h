/* A run is all the jobs of one command. Admit a group of them, so that all are checked before any
 * writes; then run each in order. */
#ifndef ENGINE_RUN_H
#define ENGINE_RUN_H

#include "engine/verdict.h"
#include "job/job.h"
#include "jobfile/job_file.h"
#include "jobfile/query_list.h"
#include "output/files.h"
#include "output/observer.h"

/* Set `options`, and perhaps `files.skips_sync`. Zero the rest. `verdicts.junit` may then be
 * opened. */
struct run {
    run_options options;
    run_files files;
    run_verdicts verdicts;
    marker *marker; /* of another program's answers, or NULL */
    size_t admitted;
    folder_cache folders;
    buffer used_variables; /* see job_sources */
    size_t finished;       /* files that the jobs after these were to write are left as they were */
    size_t passed, failed; /* a job fails if it has a bad row or a difference */
    bool ended_in_a_job;   /* and not while jobs were being read or admitted */
    problem why;           /* what ended the run */
};

bool run_protect_job_file(struct run *self, const char *path);
bool run_admit(struct run *self, const struct job *next);

/* The feed gives the queries of a list, or a judge's cases. Any other job needs none. */
bool run_job(struct run *self, const struct job *next, const query_feed *feed);

/* Puts the files in place, tells why the run ended if it failed, and frees it. False if it failed.
 */
bool run_end(struct run *self);

/* Admits and runs the jobs of a job file. */
bool job_file_run(struct run *run, const char *path, const job_file_options *options);

/* After the last job, looks for a --set that none has used. If its name looks like one that a job
 * took from its vars, the job may have run on the wrong files, so the run fails and keeps none. Any
 * other gets a note. */
void run_check_unused_variables(struct run *run, const settings *flags);

#endif
