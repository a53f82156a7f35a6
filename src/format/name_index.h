/* Finds columns by name in constant time, since a table may have 65,536 of them. */
#ifndef FORMAT_NAME_INDEX_H
#define FORMAT_NAME_INDEX_H

#include "format/csv/csv.h"

#define NO_NAME SIZE_MAX

/* It points to the names, which may only be added to. */
typedef struct {
    const csv_record *names;
    size_t count; /* of the names that it knows */
    struct name_slot *slots;
    size_t slot_count;
} name_index;

name_index name_index_make(const csv_record *names);

/* Takes in the names that were added since. */
void name_index_update(name_index *self);

void name_index_free(name_index *self);

/* The first column with just this name, or NO_NAME. */
size_t name_index_find_exact(const name_index *self, span name);

/* That column or else the first whose name differs only in case and surrounding spaces, or NO_NAME.
 * *is_repeated tells whether another fits as well. */
size_t name_index_find(const name_index *self, span name, bool *is_repeated);

#endif
