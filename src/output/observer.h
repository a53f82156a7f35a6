/* How a run is to go, and how it speaks to whoever started it. */
#ifndef OUTPUT_OBSERVER_H
#define OUTPUT_OBSERVER_H

#include "kernel/kernel.h"
#include "text/problem.h"

typedef enum {
    NOTICE_ERROR,
    NOTICE_WARNING,
    NOTICE_DETAIL,
    NOTICE_VERDICT, /* a line of a check's findings, which are its output */
} notice_level;

typedef struct {
    uint64_t rows;
    uint64_t bytes_done, bytes_total; /* the total is 0 if it is not known */
} run_progress;

/* Calls come one at a time, from any thread. */
typedef struct {
    /* The text is one line, and may hold any bytes. */
    void (*notice)(notice_level level, location where, span text);
    /* NULL asks for the display to be cleared. */
    void (*progress)(const run_progress *now);
} observer;

void observer_tell(const observer *self, notice_level level, location where, const char *format,
                   ...) __attribute__((format(printf, 4, 5)));

/* Tells of a problem as an error, if it is set, and returns whether it is. */
bool observer_tell_problem(const observer *self, const problem *why);

typedef enum { MODE_WRITE, MODE_CHECK, MODE_UPDATE } run_mode;

/* They are set before the first job, and any thread may read them. */
typedef struct {
    const struct kernel *kernel;
    unsigned threads;
    run_mode mode;
    const observer *observer;
    uint64_t max_messages; /* for each job; 0 for the usual numbers */
    bool is_strict;
    bool shows_working; /* of each move and lookup, in place of the output */
} run_options;

#endif
