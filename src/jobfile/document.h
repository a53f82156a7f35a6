/* The jobs of one YAML document, held until they can be checked and run. */
#ifndef JOBFILE_DOCUMENT_H
#define JOBFILE_DOCUMENT_H

#include "jobfile/query_reader.h"
#include "run/run.h"

typedef struct {
    settings settings, resolved;
    location where;
    bool has_queries;
    size_t held_from, held_to; /* in the document's store */
    bool has_run;
} draft_job;

typedef struct {
    struct run *run;
    const settings *flags;
    query_reader *queries;
    bool is_one_of_several; /* documents or job files */
    bool holds_no_queries;

    draft_job top; /* the only job, or what stands beside `jobs` */
    bool has_job_list;
    draft_job **jobs; /* those that have yet to run */
    size_t job_count;
    buffer store; /* of their queries: see list/query_store.h */
    size_t held_queries, held_size;
} document;

draft_job *document_add_job(document *self, location where);

/* Reads the list that the current event starts. A list that is too long to hold is run as it is
 * read, and so are the jobs before one that makes the document too long. */
bool document_read_queries(document *self, draft_job *draft);

/* Runs the stream of queries that the reader has begun. No settings can follow it, so none of it is
 * held. */
bool document_run_stream(document *self);

/* Runs the jobs that are left. */
bool document_finish(document *self);

void document_free(document *self);

#endif
