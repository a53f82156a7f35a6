/* Tests a row's results against its expect. */
#ifndef OUTPUT_EXPECTATION_H
#define OUTPUT_EXPECTATION_H

#include "query/batch.h"

/* A row on its way to being written. */
typedef struct {
    row_state state;
    key blamed;
    span message;
    bool has_cursor; /* that has been begun */
} row_outcome;

/* Changes the outcome to what the expect makes of it. A new message is kept in the buffer. The
 * batch is NULL for a query with no plan. */
void expectation_test(span expected, batch *rows, size_t row, buffer *message, row_outcome *result);

#endif
