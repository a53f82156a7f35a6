/* Inputs such as logs/day-*.csv. */
#ifndef JOB_INPUT_PATTERNS_H
#define JOB_INPUT_PATTERNS_H

#include "io/folders.h"
#include "job/settings.h"

typedef struct {
    const char *path;
    size_t folder_size; /* of its start, which is the job file's folder and never a pattern */
    folder_cache *folders;
} input_path;

/* Adds the path itself, or if it is a pattern the files that match, in byte order. */
bool input_patterns_add(setting *inputs, const input_path *input, problem *why);

#endif
