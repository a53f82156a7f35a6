/* Compares a job's output with its baseline, field by field, as the output is made. */
#ifndef CHECK_BASELINE_H
#define CHECK_BASELINE_H

#include "format/csv_stream.h"

typedef enum {
    COMPARE_TEXT,
    COMPARE_DEGREES,
    COMPARE_RESULT, /* a report's, which holds degrees if it has a decimal point */
    COMPARE_NOTHING,
} baseline_rule;

typedef struct {
    span header; /* a CSV record */
    span rules;  /* a baseline_rule for each column */
    char delimiter;
    bool has_header; /* whether the baseline starts with the header */
} baseline_format;

typedef struct baseline baseline;

/* The first differences are added to `findings`, a line each. NULL if it cannot be read. */
baseline *baseline_open(const char *path, const char *name, const baseline_format *format,
                        buffer *findings, problem *why);

/* Takes the next `count` whole records of output. */
bool baseline_compare(baseline *self, span records, uint64_t count, problem *why);

/* Any rows that are left in the baseline are differences. */
bool baseline_finish(baseline *self, problem *why);

uint64_t baseline_differences(const baseline *self);
void baseline_free(baseline *self);

#endif
