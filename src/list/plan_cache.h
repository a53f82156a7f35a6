/* Neighbouring queries may all differ, so they are sorted into batches by their operation,
 * keys and `to`. Each kind keeps its plan from one chunk to the next. */
#ifndef LIST_PLAN_CACHE_H
#define LIST_PLAN_CACHE_H

#include "job/job.h"
#include "list/query_list.h"
#include "query/batch.h"

enum { MAX_CACHED_PLANS = 32 };

typedef struct {
    key_set keys;
    buffer op, to;  /* as typed */
    buffer op_name; /* as a report gives it */
    struct plan plan;
    problem fault; /* why there is no plan */
    batch *rows;
    bool is_plain; /* it has a plan with one result, which needs no quotes */
    bool is_in_use;
} cached_plan;

/* Set the job and the kernel, and zero the rest. */
typedef struct {
    const struct job *job;
    const struct kernel *kernel;
    row_origin origin;
    cached_plan *entries[MAX_CACHED_PLANS];
    size_t count, next_to_replace;
    key_set usable; /* by any query so far. One with no plan might have used them all. */
    bool lacks_op;  /* some query has none, and nor has the job */
} plan_cache;

/* Where a query went. Its row counts only if it and its plan have no fault. */
typedef struct {
    cached_plan *cached;
    size_t row;
} placement;

/* Places queries from `first` on and evaluates them, in place of the last lot. Returns how many it
 * took, which is at least one. */
size_t plan_cache_evaluate(plan_cache *self, const query_list *list, size_t first,
                           placement places[BATCH_ROWS]);

void plan_cache_free(plan_cache *self);

#endif
