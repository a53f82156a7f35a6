/* Up to a batch of results. An operation fills in their values, notations print those, and a writer
 * takes them from here. */
#ifndef FORMAT_RESULTS_H
#define FORMAT_RESULTS_H

#include "format/schema.h"
#include "kernel/kernel.h"

/* batch/plan.c asserts that no plan has more. */
enum { MAX_PRINTED_COLUMNS = 88 };

/* A printer may write a whole vector past the end of its text, and CSV adds a status there. */
enum { SLOT_SLACK = 32 };

/* A number of 128 bits for each result, or a magnitude (low) and a sign (high). */
typedef struct {
    uint64_t low[BATCH_ROWS], high[BATCH_ROWS];
} number_column;

static inline qb_index number_at(const number_column *numbers, size_t i)
{
    return (qb_index){.high = numbers->high[i], .low = numbers->low[i]};
}

static inline void number_put(number_column *numbers, size_t i, qb_index number)
{
    numbers->low[i] = number.low;
    numbers->high[i] = number.high;
}

static inline void number_put_offset(number_column *numbers, size_t i, qb_offset offset)
{
    number_put(numbers, i, (qb_index){.high = offset.negative, .low = offset.magnitude});
}

/* A cursor may fill only this many columns of numbers, since a long answer keeps copies. */
enum { MAX_CURSOR_NUMBERS = 2 };

/* What stands for each result on a map. */
typedef enum {
    GEOMETRY_CELL,
    GEOMETRY_NONE,
    GEOMETRY_POINT, /* at `lon` and `lat` */
    GEOMETRY_TEXT,  /* `geojson`, for a single result */
} geometry_kind;

typedef struct {
    size_t count;
    cell_columns cells;
    number_column numbers[QB_MAX_AXES]; /* for the columns of an operation's own notation */
    /* For an operation that attaches columns: each result's values, or NULL if it has none. */
    const field *attached[BATCH_ROWS];
    /* The same as padded CSV in the job's dialect, with a delimiter after each, if it has that. */
    span attached_csv[BATCH_ROWS];
    bool has_attached_csv;
    const field *groups[BATCH_ROWS]; /* for a count with `by`: the values that come first */

    geometry_kind geometry;
    const double *lon, *lat;
    span geojson;

    /* For the printers */
    cell_columns as_zorder; /* working room for the Hilbert curve */
    const struct path_template *template;

    /* Each result is printed in a slot of `stride` bytes, with `separator` after each column. A
     * writer that wants that separator copies the slot whole. Others take it apart by the ends. */
    buffer text;
    size_t stride, column_count;
    char separator;
    char *ends[BATCH_ROWS];                                /* just after the last separator */
    char *inner_ends[MAX_PRINTED_COLUMNS - 1][BATCH_ROWS]; /* and after each of the others */
} results;

static inline char *results_slot(const results *self, size_t i)
{
    return self->text.data + i * self->stride;
}

/* All of a result's columns, without the last separator. */
static inline span results_text(const results *self, size_t i)
{
    return span_between(results_slot(self, i), self->ends[i] - (self->column_count > 0));
}

static inline span results_column(const results *self, size_t i, size_t column)
{
    const char *end =
        column + 1 == self->column_count ? self->ends[i] : self->inner_ends[column][i];
    return span_between(column == 0 ? results_slot(self, i) : self->inner_ends[column - 1][i],
                        end - 1);
}

/* For a printer: ends a column that it has printed up to `end`. */
static inline void results_end_column(results *self, size_t i, char *end, char separator)
{
    *end = separator;
    self->ends[i] = end + 1;
}

#endif
