/* A regular file's new contents, held in a temporary file until they are kept. */
#ifndef IO_DRAFT_H
#define IO_DRAFT_H

#include "io/temporary.h"
#include "text/problem.h"

#include <sys/stat.h>

typedef struct {
    temporary *file;  /* NULL if there is no draft, or it has been kept */
    const char *name; /* for messages */
    char *target;     /* where it goes when it is kept; NULL for scratch */
    bool replaces;    /* a file was there */
    bool must_be_copied;
} draft_file;

/* `old` is the file at the path, or NULL. Both open the draft for writing. */
bool draft_create(draft_file *self, const char *path, const struct stat *old, int *descriptor,
                  problem *why);
bool draft_create_scratch(draft_file *self, const char *name, int *descriptor, problem *why);

/* Waits until the draft is on the disk, if it is to be renamed over an old file. Otherwise a power
 * cut could leave neither the old contents nor the new. */
bool draft_sync(const draft_file *self, problem *why);

typedef struct {
    bool syncs;
    bool
        shares_inode; /* with another file that is being kept, so a copy would overwrite that too */
} keep_rules;

/* Puts the draft in its place. Signals must be held. */
bool draft_keep(draft_file *self, keep_rules rules, problem *why);

/* Removes a draft that was not kept. */
void draft_free(draft_file *self);

/* Records errno as the reason why a file cannot be written, with advice. Always false. */
bool cannot_write(const char *name, problem *why);

#endif
