/* Runs another program many times, with limits, and leaves none of its processes behind. */
#ifndef IO_PROGRAM_H
#define IO_PROGRAM_H

#include "text/problem.h"

/* A pipe always has room for this much input, so it does not matter if the program never reads. */
enum { PROGRAM_MOST_INPUT = 4096, PROGRAM_MOST_AT_ONCE = 256, PROGRAM_TEXT_KEPT = 256 };

typedef struct {
    const char *command; /* for sh -c */
    double time_limit;   /* in seconds, by the clock */
    unsigned at_once;
} program;

typedef enum {
    PROGRAM_ENDED, /* by itself */
    PROGRAM_TOO_SLOW,
    PROGRAM_FLOODED, /* its two outputs had over 1 MiB together */
    PROGRAM_NOT_STARTED,
} program_ending;

typedef struct {
    size_t size;
    char data[PROGRAM_TEXT_KEPT];
} kept_text;

/* Neither text has white space at its ends. */
typedef struct {
    program_ending ending;
    int status;           /* as waitpid gives it, or errno if it was not started */
    kept_text output;     /* its start */
    kept_text last_error; /* the last line of its standard error */
} program_result;

/* Runs the program once for each input. No other thread may be running, since this forks. */
bool program_run(const program *self, const span *inputs, program_result *results, size_t count,
                 problem *why);

/* Ends every run, and waits until its processes are gone. Safe in a signal handler. */
void program_end_all(void);

#endif
