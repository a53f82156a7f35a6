/* Rows of a job's output on their way to a baseline, with what the rows themselves do not show. */
#ifndef CHECK_MADE_ROWS_H
#define CHECK_MADE_ROWS_H

#include "format/csv.h"

/* Stands in `sources` for a run of rows with one plan. Their packed cases follow it. */
typedef struct {
    uint64_t digit_words; /* as match_result takes it */
    uint32_t rows;
    uint32_t cases;     /* one for each row, or one for all, or none if the rows show their own */
    size_t packed_size; /* see check/case_name.h */
} source_run;

typedef struct {
    span records; /* whole CSV records */
    span sources; /* runs that cover the records; or none at all */
    uint64_t count;
    uint32_t taken_from_run; /* the first one's rows that are no longer among the records */
} made_rows;

/* The query that a row answers. */
typedef struct {
    source_run run;
    span packed;
    size_t index; /* of its case */
} case_source;

/* Parses the first row, and moves past it. Returns its record, with its line end. */
span made_rows_take(made_rows *self, char delimiter, csv_record *fields, case_source *origin);

#endif
