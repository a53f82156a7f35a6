/* A batch's first stage: one key's text to values. */
#ifndef QUERY_COLUMN_H
#define QUERY_COLUMN_H

#include "query/batch.h"

/* Marks a table's row as missing if this value is, or if the row's cell is an off-grid mark. */
bool batch_mark_if_missing(batch *self, size_t row, key which);

/* Parses one key's fields into its values. */
void batch_read_column(batch *self, key which);

#endif
