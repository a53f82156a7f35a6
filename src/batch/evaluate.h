/* Runs a filled batch through its stages: text to values, values to cells, cells to results. */
#ifndef BATCH_EVALUATE_H
#define BATCH_EVALUATE_H

#include "batch/batch.h"

/* The first two stages alone. */
void batch_read_cells(batch *self);

/* Reads the rows' cells. With a map it also finds their results, but makes no text of them. */
void batch_evaluate(batch *self);

static inline void batch_clear_results(batch *self)
{
    self->results.count = 0;
    self->is_printed = false;
}

/* Fills the results' text, unless that has been done. `states` has one for each result, as
 * find_state takes them, or is NULL if all are good. The others get empty columns, or -1. */
void batch_print(batch *self, const uint8_t *states);

/* The printed result of a row that has one from a map, or is off the grid. It is at *i. */
results *batch_result_of_row(batch *self, size_t row, size_t *i);

/* For an operation with a cursor: starts on a good row. False if that refuses it. */
bool batch_begin_row(batch *self, size_t row);

/* Replaces the results with the row's next ones, with their text. False if there are none. */
bool batch_next_results(batch *self);

#endif
