/* The queries of a list may all differ, so they are dealt out into batches by their operation, keys
 * and `to`. Each kind of query has its own steps, and keeps them from one chunk to the next. */
#ifndef ENGINE_DEALER_H
#define ENGINE_DEALER_H

#include "engine/stage.h"
#include "jobfile/query_list.h"

enum { MAX_QUERY_KINDS = 32 };

typedef struct {
    key_set keys, empty_keys;
    buffer op, to;  /* as typed */
    buffer op_name; /* as a report gives it */
    bound_step *steps;
    problem fault; /* why they could not be bound */
    stage *stages; /* NULL until they have been */
    bool is_in_use;

    /* Of the queries that were dealt last */
    stage *reached;           /* by stage_advance */
    const batch *plain_batch; /* its batch, if each query has one result that needs no quotes */
} query_kind;

/* What the queries so far have made of the job's own keys. */
typedef struct {
    key_set usable; /* a query with no plan might have used them all */
    bool lacks_op;  /* some query has none, and nor has the job */
} dealt_keys;

/* It belongs to one worker. Set the first five members, and zero the rest. */
typedef struct {
    const struct job *job;
    const plan_extras *extras;
    const struct kernel *kernel;
    number_rules rules;
    const csv_record *column_names; /* of a sheet, or NULL */
    query_kind *kinds[MAX_QUERY_KINDS];
    size_t count, next_to_replace;
    dealt_keys keys;
} dealer;

/* Where a query went. Its row counts only if it and its kind have no fault. */
typedef struct {
    query_kind *kind;
    size_t row;
} placement;

/* Deals up to `most` queries from `first` on and evaluates them, in place of the last lot. Returns
 * how many it took, which is at least one. */
size_t dealer_evaluate(dealer *self, const query_list *list, size_t first, size_t most,
                       placement *places);

/* After the last query: tells of the job's keys that none had a use for. */
bool dealer_check_unused_keys(const struct job *job, dealt_keys keys, const observer *to,
                              problem *why);

void dealer_free(dealer *self);

#endif
