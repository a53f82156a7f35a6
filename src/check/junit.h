/* A check's verdicts as JUnit XML, which CI servers show as a list of tests. */
#ifndef CHECK_JUNIT_H
#define CHECK_JUNIT_H

#include "io/output.h"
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
    const char *name; /* or NULL, to be named after its file */
    span summary;
    span details; /* lines */
} junit_case;

/* The file that --junit names. It is written even if the run fails, so that an earlier run's report
 * is never taken for this one's. A zeroed one is not open, and then ignores its cases. */
typedef struct {
    bool is_open;
    output file;
    buffer cases;
    void *names; /* a tree for tsearch */
    size_t counts[JUNIT_OUTCOMES];
} junit_report;

bool junit_open(junit_report *self, const char *path, problem *why);
void junit_add(junit_report *self, const junit_case *next);

/* Writes the report and frees it. */
bool junit_close(junit_report *self, bool syncs, problem *why);

#endif
