/* Where a table's evaluated rows go. */
#ifndef TABLE_SINK_H
#define TABLE_SINK_H

#include "table/worker.h"

/* A job's tables, as a sink sees them. */
typedef struct {
    delivery *out;
    table_input input;     /* the one that is being read, or else the last */
    table_worker *workers; /* one for each thread */
    row_layout layout;     /* for the sink to make; it is freed with the rest */
} table_job;

struct sink {
    /* Once the first table's header and plan are known. It may set input.sink_state. */
    bool (*begin)(table_job *tables);
    /* On a worker's thread: takes its evaluated batch, and accounts for every row of it. */
    void (*take)(table_worker *worker);
    /* The rest are optional. This one is on a worker's thread, between chunks and after the last
     * table's last. */
    void (*tidy)(table_worker *worker, bool is_done);
    /* After the last table. */
    bool (*finish)(table_job *tables);
    /* After `begin`, whatever has failed since. */
    void (*end)(table_job *tables);
};

/* One writes each row with its results, and the other the results of an operation's fold. */
extern const struct sink write_sink, fold_sink;

#endif
