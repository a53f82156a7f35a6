/* How an operation gives results for a whole table. Each worker adds its rows to a state of its
 * own, which starts zeroed. The states are then merged into one, which gives the results. */
#ifndef QUERY_FOLD_H
#define QUERY_FOLD_H

#include "format/results.h"

typedef struct batch batch;

typedef struct {
    size_t size; /* of a state */
    /* On a worker's thread. Takes the good rows among these, after the operation's map. */
    void (*add)(void *state, const batch *rows, size_t first, size_t end);
    /* On a worker's thread, once it has added all that it will. Optional, and not always called. */
    void (*seal)(void *state);
    /* Takes all that the other has. */
    void (*merge)(void *state, void *other);
    /* After the last merge. */
    void (*finish)(void *state);
    /* Adds results until there is no room. */
    void (*next)(void *state, results *out);
    void (*end)(void *state);
} fold;

#endif
