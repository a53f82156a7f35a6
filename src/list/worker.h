/* One thread's share of a list of queries. */
#ifndef LIST_WORKER_H
#define LIST_WORKER_H

#include "job/report_columns.h"
#include "list/plan_cache.h"
#include "output/row_emitter.h"

/* It belongs to one thread, but for `input`, which the workers share. */
typedef struct {
    row_emitter emitter;
    struct list_input *input;
    query_list list;
    uint64_t numbered;   /* queries before the list's first */
    uint64_t bytes_read; /* up to its last */
    plan_cache plans;
    const cached_plan *cached; /* of the query that is being answered */

    /* For list/report.c */
    buffer id; /* the job's name and a colon, and then room for a number */
    const report_column *columns;
    buffer fields, printable;
    bool has_plain_rows, is_for_terminal;
} list_worker;

#endif
