/* Reads a job file and yields its jobs, a group at a time. It runs none of them.
 *
 * A group is usually a whole YAML document, so that all its jobs can be checked before any runs.
 * When a document has too many queries to hold, the reading pauses and yields the jobs so far. */
#ifndef JOBFILE_JOB_FILE_H
#define JOBFILE_JOB_FILE_H

#include "job/job.h"
#include "jobfile/query_list.h"
#include "kernel/kernel.h"

typedef struct {
    const settings *flags;  /* which override the jobs' settings */
    bool is_one_of_several; /* job files */
    bool uses_fast_items;   /* false leaves everything to libyaml, as the twin of the fast items */

    /* So that a test can take a short text down the paths of a long one */
    bool holds_no_queries;
    size_t chunk_size; /* 0 for the usual */
} job_file_options;

typedef struct {
    job_sources sources; /* but for `folders` and `used_variables` */
    query_feed feed;
} parsed_job;

/* It lasts until the next one is asked for. The last job's feed may go on reading the file, so it
 * must have been read to its end by then. */
typedef struct {
    const parsed_job *jobs;
    size_t count; /* which may be 0 */
    const source *source;

    /* If false, the rest of the document may yet show that these jobs had the wrong settings. */
    bool ends_document;
} job_group;

typedef struct job_file_reader job_file_reader;

/* NULL on failure. */
job_file_reader *job_file_open(const char *path, const job_file_options *options,
                               const struct kernel *kernel, problem *why);

/* Returns false when there are no more groups; that is an error only if `why` is set. */
bool job_file_next(job_file_reader *self, job_group *group, problem *why);

/* Whether the reading has reached the end of the text, so that no job is unknown. */
bool job_file_is_all_read(const job_file_reader *self);

void job_file_close(job_file_reader *self);

#endif
