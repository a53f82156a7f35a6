/* Temporary files, listed so that a signal handler can remove them. They are made and released
 * only while no worker thread runs. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "text/span.h"

typedef struct temporary {
    struct temporary *next;
    char path[];
} temporary;

/* Makes a private file in a directory and opens it. NULL, with errno set, on failure. */
temporary *temporary_create(span directory, int *descriptor);

/* Renames the file or, if that fails or there is no new path, removes it. Frees it either way. */
bool temporary_release(temporary *self, const char *new_path);

/* Safe in a signal handler. */
void temporaries_remove_all(void);

#endif
