/* Turns a job's name and paths as they were written into what they stand for. Variables are filled
 * in first, so that one may hold an absolute path or a pattern. A relative path then gets its job
 * file's folder, and last an input that is a pattern becomes the files that match. */
#ifndef JOB_PATHS_H
#define JOB_PATHS_H

#include "io/folders.h"
#include "job/settings.h"

/* Fills ${NAME} in a text from a job's vars and --set. */

enum { VARIABLE_SOURCES = 3 };

/* The `vars` settings of the flags, the job and its file, strongest first. Any may be NULL. */
typedef struct {
    const setting *sources[VARIABLE_SOURCES];
    buffer
        *used; /* the names that have been filled in, each once and with its terminator; or NULL */
} variables;

bool variable_is_listed(const buffer *used, span name);

/* Appends a text from this setting. */
bool variables_fill(const variables *self, const setting *owner, span text, buffer *out,
                    problem *why);

typedef struct {
    variables variables;
    folder_cache *folders;
} resolve_context;

/* `chosen` has the setting that counts for each key, or NULL. Its name and paths are pointed at
 * settings in `resolved`. */
bool resolve_settings(const setting *chosen[SETTING_COUNT], const resolve_context *context,
                      settings *resolved, problem *why);

#endif
