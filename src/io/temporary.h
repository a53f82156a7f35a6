/* Temporary files, listed so that a signal handler can remove them. They are made and released
 * only while no worker thread runs. */
#ifndef IO_TEMPORARY_H
#define IO_TEMPORARY_H

#include "text/span.h"

#include <signal.h>
#include <sys/types.h>

typedef struct temporary {
    struct temporary *next, *previous;
    char path[];
} temporary;

/* Makes a file in a directory and opens it for writing. The umask or the directory's default ACL
 * applies to the mode, as for any new file. NULL, with errno set, on failure. */
temporary *temporary_create(span directory, mode_t mode, int *descriptor);

/* Both free it. The second is for a file that has been renamed, or must outlive the run. */
void temporary_remove(temporary *self);
void temporary_forget(temporary *self);

/* Safe in a signal handler. */
void temporaries_remove_all(void);

/* Signals wait between these two calls, so that what is done there is not left half done. */
sigset_t signals_hold(void);
void signals_release(const sigset_t *before);

#endif
