/* The columns of numbers that a job aggregates: finding them, and reading their values. */
#ifndef TABLE_MEASURES_H
#define TABLE_MEASURES_H

#include "table/worker.h"

/* Fills the job's set of aggregates from its settings and the table's header. */
bool measures_bind(const table_input *input, problem *why);

/* It belongs to one worker. A zeroed one is ready. */
typedef struct {
    measure_values *columns;    /* for each measure */
    struct column_marks *marks; /* for each, how its values have used points and commas */
    unsigned degree_marks;
} measure_reader;

/* Reads a batch's values, and marks the rows that are bad or have no weight. */
void measures_read(measure_reader *self, table_worker *worker);

/* After the last row: fails if a mark that was read as a decimal one may part thousands. */
bool measures_check_marks(const table_input *input, const measure_reader *readers, size_t count,
                          location where, problem *why);

void measure_reader_free(measure_reader *self);

#endif
