/* Finds columns by name in constant time, since a table may have 65,536 of them. */
#ifndef FORMAT_NAME_INDEX_H
#define FORMAT_NAME_INDEX_H

#include "format/csv/csv.h"

#define NO_COLUMN UINT32_MAX

/* The first column of those that match best, and whether another matches as well. */
typedef struct {
    uint32_t column; /* or NO_COLUMN */
    bool is_repeated;
} found_column;

/* A zeroed one is empty and ready. */
typedef struct {
    csv_record names;
    found_column *slots;
    size_t slot_count;
} name_index;

/* Whether two names differ only in case and in the spaces round them. */
static inline bool names_match(span a, span b)
{
    return span_equals_any_case(span_trim(a), span_trim(b));
}

/* It has its own copy of the names. */
name_index name_index_make(const csv_record *names);
void name_index_add(name_index *self, span name);
void name_index_free(name_index *self);

/* The first column with just this name, or NO_COLUMN. */
uint32_t name_index_find_exact(const name_index *self, span name);

/* That column, or else the first whose name matches. */
found_column name_index_find(const name_index *self, span name);

#endif
