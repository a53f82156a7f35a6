/* Turns a job's name and paths as they were written into what they stand for. Variables are filled
 * in first, so that one may hold an absolute path or a pattern. A relative path then gets its job
 * file's folder, and last an input that is a pattern becomes the files that match. */
#ifndef JOB_PATHS_H
#define JOB_PATHS_H

#include "io/folders.h"
#include "job/variables.h"

typedef struct {
    variables variables;
    folder_cache *folders;
} resolve_context;

/* `chosen` has the setting that counts for each key, or NULL. Its name and paths are pointed at
 * settings in `resolved`. */
bool resolve_settings(const setting *chosen[SETTING_COUNT], const resolve_context *context,
                      settings *resolved, problem *why);

#endif
