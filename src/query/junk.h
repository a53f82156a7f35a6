/* For text that is no value of its kind at all. Unlike other faults, it is an error even in a row
 * that has a missing value. */
#ifndef QUERY_JUNK_H
#define QUERY_JUNK_H

#include "query/batch.h"

#define REFUSE_JUNK(rows, row, key, ...)                                                           \
    (batch_forget_missing(rows, row), REFUSE_ROW(rows, row, key, __VA_ARGS__))

static inline void batch_forget_missing(batch *self, size_t row)
{
    if (self->states[row] == ROW_MISSING)
        self->states[row] = ROW_OK;
}

#endif
