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

/* Changes the outcome to what the expect makes of it. False for a mismatch, which has no message
 * yet. The batch is NULL for a query with no plan. */
bool expectation_test(span expected, batch *rows, size_t row, row_outcome *result);

/* Goes on from the name of a case that is a mismatch, with both values. */
void expectation_explain(span expected, batch *rows, size_t row, bool has_cursor, buffer *message);

#endif
