/* The ways to make one number of all of a cell's values in a column. */
#ifndef TALLY_AGGREGATE_H
#define TALLY_AGGREGATE_H

#include "format/schema.h"
#include "kernel/kernel.h"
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

/* A column of numbers. It is read once, however many aggregates it has. */
typedef struct {
    uint32_t column; /* of the table */
    char *name;
    bool is_result; /* of an earlier step, so it has a decimal point and no other mark */
    bool is_regions, is_among_semicolons; /* a property that locate added, and its region's file */
} measure;

/* One measure's value in each row of a batch. */
typedef struct {
    decimal values[BATCH_ROWS];
} measure_values;

/* A column whose values part the rows into groups. */
typedef struct {
    uint32_t column;
    bool is_tables_own; /* and not an earlier step's result */
} group_column;

/* One such column in each row of a batch. */
typedef struct {
    span texts[BATCH_ROWS];    /* padded */
    uint8_t kinds[BATCH_ROWS]; /* of field_kind */
} group_values;

typedef struct {
    const aggregate *kind;
    size_t measure;
    size_t offset; /* of its state */
} aggregate_use;

/* The aggregates that a job asks for, and the columns that they read.
 *
 * A cell's states lie side by side in one block of `state_size` bytes, which starts zeroed.
 *
 * A zeroed set is empty and ready. It is filled before workers start, and then does not change. */
typedef struct aggregate_set {
    measure *measures;
    aggregate_use *uses;
    size_t measure_count, use_count;
    bool has_weight; /* so the first use is the sum of the weights, which is a cell's count */
    size_t state_size;
    const aggregate_use *colored; /* gives a plot its colours; NULL for the count */

    group_column *groups;
    size_t group_count;
    bool is_for_json;          /* so a group's value keeps its kind */
    bool needs_utf8;           /* the groups are written in a format that must be UTF-8 */
    decimal min_count;         /* or NO_DECIMAL */
    _Atomic uint64_t left_out; /* results that were below it. Only this changes */
} aggregate_set;

/* False if it has that aggregate of that column already. */
bool aggregate_set_add(aggregate_set *self, const aggregate *kind, uint32_t column, span name);

/* Call this before any other aggregate is added. */
void aggregate_set_add_weight(aggregate_set *self, uint32_t column, span name);

/* Adds COLUMN_sum and so on, for each use but the weight's. */
void aggregate_set_name_columns(const aggregate_set *self, schema *names);

void aggregate_set_free(aggregate_set *self);

/* Adds `count` rows, from `first` on. Each of `cells` is the states of one row's cell. */
void aggregates_add_rows(const aggregate_set *self, const measure_values *measures, size_t first,
                         size_t count, char *const *cells);
void aggregates_merge(const aggregate_set *self, char *states, const char *other);

/* Frees what the states hold, and leaves them unusable. */
void aggregates_end(const aggregate_set *self, char *states);

static inline decimal aggregates_result(const aggregate_set *self, const char *states, size_t use)
{
    return self->uses[use].kind->result(states + self->uses[use].offset);
}

#endif
