/* The columns of a job's output and of its baseline: how two rows compare, and how one is named. */
#ifndef CHECK_COLUMNS_H
#define CHECK_COLUMNS_H

#include "check/align.h"
#include "check/baseline.h"

typedef enum { SIDE_STORED, SIDE_COMPUTED } row_side;

typedef struct {
    csv_record names;
    baseline_column *columns;
    /* Each column's place in the baseline's rows. NULL if they are in the output's order. */
    size_t *stored_places;
    bool names_cases; /* some column has a row's id or inputs */
    bool has_echo, is_exact;
} column_map;

/* The two rows of a pair. */
typedef struct {
    const csv_record *stored, *computed;
    uint64_t digit_words; /* as match_result takes it */
    uint64_t id_drift;    /* how far apart the numbers in their ids may be */
} row_pair;

void column_map_make(column_map *self, const baseline_format *format);

/* If the baseline's header differs from the output's, this writes how in `difference`, and columns
 * are matched by name from then on. */
void column_map_take_header(column_map *self, const csv_record *stored, buffer *difference);

bool rows_match(const column_map *self, row_pair rows);

/* Whether two rows that match also echo the same query. */
bool echoes_match(const column_map *self, row_pair rows);

/* Rows that match nearly always hash alike. */
row_hashes row_hash(const column_map *self, const csv_record *row, row_side side);

/* Appends a row's id and inputs or, if it shows none, all its columns. */
void row_describe(const column_map *self, const csv_record *row, row_side side, buffer *out);

/* Each column that differs, with both its values. */
void rows_describe_difference(const column_map *self, row_pair rows, buffer *out);

void column_map_free(column_map *self);

#endif
