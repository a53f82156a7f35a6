/* One thread's share of a table: it turns chunks into evaluated batches, and gives those to a sink.
 */
#ifndef TABLE_WORKER_H
#define TABLE_WORKER_H

#include "output/row_emitter.h"
#include "table/head.h"

/* One input file. While workers run, only `failure` and what a reader's `cut` owns change, and only
 * in the pipeline's fill step. */
typedef struct {
    const struct job *job;
    const delivery *out;
    table_source source;
    table_head head;
    struct shared_keys *shared_keys; /* belongs to open.c, and lasts for the job */
    struct plan plan;
    problem failure;
    bool is_last; /* of the job's inputs */
    const struct sink *sink;
    void *sink_state;
} table_input;

/* It belongs to one thread. */
typedef struct {
    row_emitter emitter;
    unsigned number; /* from 0 */
    table_input *input;
    input_chunk chunk;
    uint64_t bytes_read;   /* from the source, up to the chunk's end */
    record_block records;  /* the part of the chunk that is in the batch */
    uint64_t records_line; /* where that starts in the chunk */
    batch *rows;
} table_worker;

extern const pipeline_steps table_steps;
extern const row_origin_steps table_origin;

/* For a sink: counts rows that have nothing to note, in place of row_emitter_emit. */
void table_count_plain_rows(table_worker *self, size_t first, size_t end);

void table_worker_free(table_worker *self);

#endif
