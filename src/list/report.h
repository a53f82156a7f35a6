/* A list's report: a row for each result, which names its query. */
#ifndef LIST_REPORT_H
#define LIST_REPORT_H

#include "list/worker.h"

/* Also fills an array with a report_column for each column. */
bool report_layout_make(row_layout *self, buffer *columns, const struct job *job, problem *why);

/* For a worker whose emitter has a delivery that has begun. */
void report_worker_init(list_worker *self, const report_column *columns);
void report_worker_free(list_worker *self);

/* The write step of a report's row_origin_steps. */
void report_write(row_emitter *worker, size_t item, const row_block *rows, span message);

/* The fast twin of emitting queries one by one, from `item` on. It stops at the first that it
 * cannot write, and returns how many it wrote. */
size_t report_write_plain_rows(list_worker *self, size_t item, const placement *places,
                               size_t count);

#endif
