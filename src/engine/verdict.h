/* What is said of a job that has run: its counts of rows and, in a check, its verdict. */
#ifndef ENGINE_VERDICT_H
#define ENGINE_VERDICT_H

#include "check/junit.h"
#include "output/delivery.h"

/* On standard error. */
void summary_tell(const delivery *done);

/* The rows that fail the job, apart from a baseline's. Each has a message, shown or not. */
uint64_t summary_faults(const delivery *done);

/* A feeder is a job with nothing to compare, which is in order only if a later job reads its
 * output. That job may be in a later file, so it is not known until the run ends. */
typedef enum { JOB_PASSED, JOB_FAILED, JOB_IS_FEEDER } job_verdict;

/* A zeroed one is empty and ready. */
typedef struct {
    buffer feeders;
    junit_report junit;
} run_verdicts;

/* False if the job had nothing to compare and cannot be a feeder. */
bool verdict_give(run_verdicts *self, const delivery *done, job_verdict *verdict);

/* Call it for each file that a job is about to read. NULL is one that the run does not write. */
void verdicts_note_read(const run_verdicts *self, run_file *file);

/* Fails if no job read some feeder's output, and then lowers *finished to the jobs before that
 * feeder. Call it while the run's files are open. */
void verdicts_check_feeders(run_verdicts *self, size_t *finished, problem *why);

/* Records what ended the run, if anything did, and frees all but the JUnit report. */
void verdicts_end(run_verdicts *self, const problem *why);

#endif
