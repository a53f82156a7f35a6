/* The rest of one query's long answer, written by several threads. */
#ifndef OUTPUT_SHARED_ANSWER_H
#define OUTPUT_SHARED_ANSWER_H

#include "output/delivery.h"

/* Whether the job's rows go nowhere but to its output, and it has threads to share them among. */
bool answer_can_be_shared(const delivery *to);

/* Writes and commits all that the batch's cursor has left. Everything before it must have been
 * committed. Each block of rows is like `pattern`, whose records any thread must be able to read.
 * `row_size` is roughly that of a row's text. False if the run has failed. */
bool answer_share(delivery *to, batch *rows, const row_block *pattern, size_t row_size);

#endif
