/* Compares a job's output with its baseline as the output is made, in bounded memory. A row that
 * was changed, added or removed is one difference. */
#ifndef CHECK_BASELINE_H
#define CHECK_BASELINE_H

#include "check/findings.h"
#include "format/csv/csv.h"
#include "format/schema.h"

/* Tells which queries gave a run of rows with one plan. In `sources`, each of these is followed by
 * its packed cases. */
typedef struct {
    uint64_t digit_words; /* as match_result takes it */
    uint32_t rows;
    uint32_t cases;     /* one for each row, or one for all, or none if the rows show their own */
    size_t packed_size; /* see check/case_name.h */
} source_run;

/* Rows of a job's output on their way to a baseline. */
typedef struct {
    span records; /* whole CSV records */
    span sources; /* runs that cover the records; or none at all */
    uint64_t count;
    uint32_t taken_from_run; /* the first one's rows that are no longer among the records */
} written_rows;

/* What a column tells about its row. */
typedef enum {
    HOLDS_RESULT,     /* also a status or a message */
    HOLDS_OTHER_DATA, /* from the input, and not read */
    HOLDS_INPUT,      /* a query's key, or a table's id */
    HOLDS_REPORT_ID,
    HOLDS_OPERATION,
    HOLDS_ECHO, /* a report's input column */
} column_role;

typedef struct {
    column_type type;
    column_role role;
} baseline_column;

typedef struct {
    span header; /* a CSV record */
    const baseline_column *columns;
    size_t column_count;
    char delimiter;
    bool has_header; /* whether the baseline starts with the header */
    bool is_exact;   /* every field must have the same text */
    uint64_t most_shown;
} baseline_format;

typedef struct baseline baseline;

/* The first differences are added to `found`. NULL if it cannot be read. */
baseline *baseline_open(const char *path, const char *name, const baseline_format *format,
                        findings *found, problem *why);

/* Takes the next rows of output. Some may be held back until more come. */
bool baseline_compare(baseline *self, written_rows rows, problem *why);

/* Compares what was held back. Any rows that are then left in the baseline were removed. */
bool baseline_finish(baseline *self, problem *why);

uint64_t baseline_differences(const baseline *self);
void baseline_free(baseline *self);

#endif
