/* A batch's first stage: one key's text to values. */
#ifndef QUERY_COLUMN_H
#define QUERY_COLUMN_H

#include "query/batch.h"

/* Parses one key's fields into its values. */
void batch_read_column(batch *self, key which);

#endif
