/* The progress line on a terminal's standard error. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "output/observer.h"

/* Starts the clock. Without this call, or without a terminal, nothing is ever shown. */
void progress_enable(void);

/* NULL clears the line, and is safe in a signal handler. */
void progress_show(const run_progress *now);

/* The line's text, at most `width` columns, for a job that has run for `seconds`. */
phrase progress_line(const run_progress *now, double seconds, size_t width);

#endif
