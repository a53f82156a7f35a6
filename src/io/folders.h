/* The names in folders, for input patterns. Each folder is listed once and kept sorted, so a run of
 * many jobs does not read it through for each. */
#ifndef IO_FOLDERS_H
#define IO_FOLDERS_H

#include "text/span.h"

#include <stdint.h>

typedef struct {
    span name;       /* with a terminator */
    bool is_planned; /* an earlier job writes it, though it is not in place until the run ends */
} folder_entry;

typedef struct {
    folder_entry *const *entries;
    size_t count;
} folder_entries;

/* A zeroed one is ready. */
typedef struct {
    void *index; /* a tree for tsearch */

    /* The caller changes it when files may have been added, and folders are then listed again. */
    uint64_t epoch;
} folder_cache;

/* Makes a path count as a file from now on. */
void folders_plan_file(folder_cache *self, const char *path);
bool folders_is_planned(folder_cache *self, const char *path);

/* Both take a folder's path with its closing slash, or an empty one. What they find lasts until a
 * file is planned or the epoch changes. A folder that is not there is empty, and one that cannot be
 * listed is a failure. */

/* Finds all the names that have both this start and this end, and perhaps others. */
bool folders_find_names(folder_cache *self, span path, span start, span end, folder_entries *found);

/* Leaves out symbolic links, which could lead in a circle. */
bool folders_find_subfolders(folder_cache *self, span path, folder_entries *found);

void folders_free(folder_cache *self);

#endif
