/* How an operation gives results for a whole table.
 *
 * Workers add their rows to one state. Once it is finished, its results are cut into pieces, in
 * order, and the workers turn those into text side by side. */
#ifndef STEP_FOLD_H
#define STEP_FOLD_H

#include "format/results.h"
#include "tally/aggregate.h"

typedef struct batch batch;
struct plan;

/* A batch, after the operation's map, with a value for each of the job's measures and groups. */
typedef struct {
    const batch *rows;
    const measure_values *measures;
    const group_values *groups;
    size_t first, end; /* these rows are all good */
} fold_rows;

typedef struct {
    /* Makes the state, or gives NULL and a problem that has no place. */
    void *(*begin)(const struct plan *plan, unsigned workers, problem *why);
    /* These two are on that worker's thread. `flush` is for slow work, between chunks. A worker
     * that has added its last rows may be told so, but not always. */
    void (*add)(void *state, unsigned worker, const fold_rows *added);
    void (*flush)(void *state, unsigned worker, bool is_done);
    /* After the last row, and before any result. */
    bool (*finish)(void *state, problem *why);

    /* Each worker has a piece, which starts zeroed and is cut many times, so it may keep memory.
     * `cut` is on one thread at a time, and is false at the end. `next` adds results until there is
     * no room, and may only read the state. */
    size_t piece_size;
    bool (*cut)(void *state, void *piece);
    void (*next)(void *piece, results *out);
    void (*end_piece)(void *piece); /* optional */

    /* Optional, for results that are not cells: the cell to plot, from 0 on. False at the end. */
    bool (*plotted_cell)(const void *state, size_t i, qb_cell *cell);

    void (*end)(void *state);
} fold;

#endif
