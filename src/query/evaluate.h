/* Runs a filled batch through its stages: text to values, values to cells, cells to results. */
#ifndef QUERY_EVALUATE_H
#define QUERY_EVALUATE_H

#include "query/batch.h"

/* The first two stages alone. */
void batch_read_cells(batch *self);

/* Reads the rows' cells. With a map it also finds their results and, unless the operation folds,
 * their text; rows with no result get empty columns. */
void batch_evaluate(batch *self);

/* For an operation with a cursor: starts on a good row. False if that refuses it. */
bool batch_begin_row(batch *self, size_t row);

/* Replaces the results with the row's next ones, with their text. False if there are none. */
bool batch_next_results(batch *self);

#endif
