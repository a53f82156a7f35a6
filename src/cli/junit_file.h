/* The file that --junit names. It is written even if the run fails, so that an earlier run's report
 * is never taken for this one's. */
#ifndef CLI_JUNIT_FILE_H
#define CLI_JUNIT_FILE_H

#include "check/junit.h"
#include "io/output.h"

/* A zeroed one is not open. */
typedef struct {
    junit_report report;
    output file;
    bool is_open;
} junit_file;

bool junit_file_open(junit_file *self, const char *path, problem *why);

/* Writes the report and frees it, if it is open. */
bool junit_file_close(junit_file *self, bool syncs, problem *why);

#endif
