/* Tries a binding on single rows. It uses the notations' own readers, so a row is good here if it
 * will be good in the run. */
#ifndef TABLE_HEADER_PROBE_H
#define TABLE_HEADER_PROBE_H

#include "query/batch.h"
#include "table/binding.h"

/* Set `job`, and zero the rest. */
typedef struct {
    const struct job *job;
    batch *rows;
    qb_cell cell; /* of the last good row */
} probe;

/* ROW_OK, ROW_MISSING or ROW_ERROR. A row from which the binding reads no value is missing. */
row_state probe_row(probe *self, const binding *bound, const csv_record *row);

void probe_free(probe *self);

#endif
