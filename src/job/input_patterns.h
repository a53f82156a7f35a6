/* Inputs such as logs/day-*.csv. */
#ifndef JOB_INPUT_PATTERNS_H
#define JOB_INPUT_PATTERNS_H

#include "job/settings.h"

typedef struct {
    const char *path;
    size_t folder_size; /* of its start, which is the job file's folder and never a pattern */

    /* The paths that earlier jobs write, each with its terminator. They count as files, though
     * they are not put in place until the run ends. */
    span earlier_outputs;
} input_path;

/* Whether the path itself names a file. */
bool input_is_there(const input_path *input);

/* Adds the path itself, or if it is a pattern the files that match, in byte order. */
bool input_patterns_add(setting *inputs, const input_path *input, problem *why);

#endif
