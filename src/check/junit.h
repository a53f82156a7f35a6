/* A check's verdicts as JUnit XML, which CI servers show as a list of tests. */
#ifndef CHECK_JUNIT_H
#define CHECK_JUNIT_H

#include "text/problem.h"

typedef enum {
    JUNIT_PASSED,
    JUNIT_FAILED,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_OUTCOMES
} junit_outcome;

/* The texts may hold any bytes. */
typedef struct {
    junit_outcome outcome;
    location where;
    const char *name; /* or NULL, to be named after its place */
    span summary;
    span details; /* lines */
} junit_case;

/* A zeroed one is empty and ready. */
typedef struct {
    buffer cases;
    size_t counts[JUNIT_OUTCOMES];
} junit_report;

void junit_add(junit_report *self, const junit_case *next);
void junit_write(const junit_report *self, buffer *out);
void junit_free(junit_report *self);

#endif
