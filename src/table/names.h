/* Finds columns among a header's names. */
#ifndef TABLE_NAMES_H
#define TABLE_NAMES_H

#include "batch/key.h"
#include "format/name_index.h"

/* The keys that a name stands for, whatever its case, spaces, _, - or first #. */
key_set name_keys(span name);
key_set header_keys(const csv_record *names);

/* A column named `depth` is passed over unless `takes_depth`. */
found_column header_find_key(const csv_record *names, key which, bool takes_depth);

/* A column by its exact name, its name in any case, or its position from 1. */
found_column header_find_name(const csv_record *names, span name);

/* The same in constant time, for a list of names that may be long. */
found_column header_find_indexed(const name_index *index, span name);

static inline bool header_has(const csv_record *names, span name)
{
    return header_find_name(names, name).column != NO_COLUMN;
}

/* An earlier run's result stands beside its input, in a table's output and in a report. This is the
 * name of the latest, or empty if there is none. */
phrase header_find_result_of(const csv_record *names, span name);

/* The column for a position from 1, or NO_COLUMN. */
uint32_t column_at_position(span text);

/* The same, within a header. */
uint32_t header_position(const csv_record *names, span text);

/* "'a', 'b', ..." */
phrase header_listing(const csv_record *names);

/* "did you mean 'x'?" with the name that is most like the typed one, or the fallback. */
phrase header_advice(const csv_record *names, span typed, const char *fallback);

/* If one of the needed keys is absent and a name is much like it, says how to read that column.
 * Otherwise it is empty. */
phrase header_advise_on_absent_key(const csv_record *names, key_set needed, key_set absent);

#endif
