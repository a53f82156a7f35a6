/* Somewhere to write. A regular file is written beside its place and renamed when it is kept, so
 * it is replaced whole or not at all. Standard output, FIFOs and devices are written directly. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/temporary.h"
#include "text/problem.h"

typedef struct {
    const char *name;
    int descriptor; /* -1 while paused */
    bool is_terminal;
    temporary *draft;
    char *target; /* where the draft goes when it is kept; NULL for scratch */
} output;

/* The path "-" is standard output. An output that failed to open needs no closing. */
bool output_open(output *self, const char *path, problem *why);

/* A draft in the temporary directory that is never kept. */
bool output_open_scratch(output *self, const char *name, problem *why);

bool output_write(output *self, span text, problem *why);

/* Closes a draft until the next write. Some file systems only report a failed write here. */
bool output_pause(output *self, problem *why);

bool output_close(output *self, bool keep, problem *why);

#endif
