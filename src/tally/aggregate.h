/* The ways to make one number of all of a cell's values in a column. */
#ifndef TALLY_AGGREGATE_H
#define TALLY_AGGREGATE_H

#include "tally/decimal.h"

/* Some rows' values, and where each is to be added. */
typedef struct {
    size_t count;
    char *const *cells;     /* the states of each row's cell, one after another */
    size_t offset;          /* of this aggregate's among them */
    const decimal *values;  /* NO_DECIMAL where one is missing */
    const decimal *weights; /* NULL if each row counts once */
} aggregate_rows;

static inline void *aggregate_state(const aggregate_rows *rows, size_t row)
{
    return rows->cells[row] + rows->offset;
}

/* A state starts zeroed, is aligned to 8 bytes, and may be moved. Its result must not depend on how
 * the values were ordered or shared out. */
typedef struct {
    const char *name;
    size_t size;
    void (*add)(const aggregate_rows *rows);
    void (*merge)(void *state, const void *other);
    decimal (*result)(const void *state); /* NO_DECIMAL if there is none */
    void (*end)(void *state);             /* optional */
    decimal (*weight)(const void *state); /* optional: how much the result counts among others */
} aggregate;

extern const aggregate sum_aggregate, mean_aggregate, min_aggregate, max_aggregate;

#endif
