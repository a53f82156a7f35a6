/* The columns that a job aggregates or groups by: finding them, and reading their values. */
#ifndef TABLE_MEASURES_H
#define TABLE_MEASURES_H

#include "table/binding.h"

/* Fills a step's set of aggregates from its settings and the columns that reach it. */
bool measures_bind(aggregate_set *set, const struct step *step, const schema *names,
                   const binding *bound, location where, problem *why);

/* It belongs to one worker. A zeroed one is ready. */
typedef struct {
    measure_values *columns;    /* for each measure */
    struct column_marks *marks; /* for each, how its values have used points and commas */
    bool has_point_in_degrees;
    group_values *groups; /* for each column in `by` */
    buffer group_text;
} measure_reader;

/* Reads a batch's values, and marks the rows that are bad or have no weight. */
void measures_read(measure_reader *self, record_block *records, batch *rows);

/* After an input's last row: moves what a worker has seen of the marks into `self`. */
void measure_reader_take_marks(measure_reader *self, measure_reader *other,
                               const struct plan *plan);

/* Then fails if a mark that was read as a decimal one may part thousands. */
bool measures_check_marks(const measure_reader *all, const struct plan *plan,
                          bool has_comma_in_degrees, location where, problem *why);

void measure_reader_free(measure_reader *self);

#endif
