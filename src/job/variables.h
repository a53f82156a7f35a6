/* Fills ${NAME} in a text from a job's vars and --set. */
#ifndef JOB_VARIABLES_H
#define JOB_VARIABLES_H

#include "job/settings.h"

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

#endif
