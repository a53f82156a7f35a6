/* Up to a batch of results, as values and then as text. */
#ifndef QUERY_RESULTS_H
#define QUERY_RESULTS_H

#include "kernel/kernel.h"

typedef struct {
    size_t count;
    cell_columns cells;
    /* Each of these is filled only by the operations that write it. */
    qb_offset dx[BATCH_ROWS], dy[BATCH_ROWS];
    qb_index first[BATCH_ROWS], last[BATCH_ROWS];
    uint64_t weight[BATCH_ROWS];

    cell_columns as_zorder; /* working room for the Hilbert curve */

    /* A slot of `stride` bytes for each result: its columns, with a separator after each. */
    buffer text;
    size_t stride;
    char *ends[BATCH_ROWS];
} results;

/* Without the last separator. */
static inline span results_text(const results *self, size_t i)
{
    return span_between(self->text.data + i * self->stride, self->ends[i] - 1);
}

/* For a notation's writer: ends a column that it has printed up to `end`. */
static inline void results_end_column(results *self, size_t i, char *end, char separator)
{
    *end = separator;
    self->ends[i] = end + 1;
}

#endif
