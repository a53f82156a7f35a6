/* Neighbouring queries may all differ, so they are sorted into batches by shape: their operation,
 * keys and `to`. Each shape keeps its plan from one chunk to the next. */
#ifndef LIST_PLAN_CACHE_H
#define LIST_PLAN_CACHE_H

#include "job/job.h"
#include "list/query_list.h"
#include "query/batch.h"

enum { MAX_SHAPES = 32 };

typedef struct {
    key_set keys;
    buffer op, to;  /* as typed */
    buffer op_name; /* as a report gives it */
    plan plan;
    problem fault; /* why there is no plan */
    batch *rows;
    bool is_plain; /* it has a plan with one result, which needs no quotes */
    bool has_list; /* in its own `to` */
    bool is_in_use;
} shape;

/* Set the job and the kernel, and zero the rest. */
typedef struct {
    const job *job;
    const kernel *cpu;
    row_origin origin;
    shape *shapes[MAX_SHAPES];
    size_t count, next_to_replace;
} shape_cache;

/* Where a query went. Its row counts only if it and its shape have no fault. */
typedef struct {
    shape *shape;
    size_t row;
} placement;

/* Places queries from `first` on and evaluates them, in place of the last lot. Returns how many it
 * took, which is at least one. */
size_t shapes_evaluate(shape_cache *self, const query_list *list, size_t first,
                       placement places[BATCH_ROWS]);

void shapes_free(shape_cache *self);

#endif
