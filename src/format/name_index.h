/* Finds columns by name in logarithmic time, since a table may have 65,536 of them. */
#ifndef FORMAT_NAME_INDEX_H
#define FORMAT_NAME_INDEX_H

#include "format/csv.h"

#define NO_NAME SIZE_MAX

/* It points to the names, which must not change. */
typedef struct {
    const csv_record *names;
    uint32_t *order;
} name_index;

name_index name_index_make(const csv_record *names);
void name_index_free(name_index *self);

/* The first column with just this name, or NO_NAME. */
size_t name_index_find_exact(const name_index *self, span name);

/* That column or else one whose name differs only in case and surrounding spaces, or NO_NAME.
 * *is_repeated tells whether another fits as well. */
size_t name_index_find(const name_index *self, span name, bool *is_repeated);

#endif
