/* Finds columns among a header's names. */
#ifndef TABLE_NAMES_H
#define TABLE_NAMES_H

#include "batch/key.h"
#include "format/csv/csv.h"

#define NO_COLUMN UINT32_MAX

/* The keys that a name stands for, whatever its case, spaces, _, - or first #. */
key_set name_keys(span name);
key_set header_keys(const csv_record *names);

/* The first column of those that match best, and whether another matches as well. */
typedef struct {
    uint32_t column; /* or NO_COLUMN */
    bool is_repeated;
} found_column;

/* A column named `depth` is passed over unless `takes_depth`. */
found_column header_find_key(const csv_record *names, key which, bool takes_depth);

/* A column by its exact name, its name in any case, or its position from 1. */
found_column header_find_name(const csv_record *names, span name);

/* The same, in two parts. */
uint32_t header_find(const csv_record *names, span name, bool *is_repeated);

/* The column for a position from 1, or NO_COLUMN. */
uint32_t column_at_position(span text);

/* The same, within a header. */
uint32_t header_position(const csv_record *names, span text);

/* "'a', 'b', ..." */
phrase header_listing(const csv_record *names);

#endif
