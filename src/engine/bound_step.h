/* A job's steps, each bound to the columns that reach it. */
#ifndef ENGINE_BOUND_STEP_H
#define ENGINE_BOUND_STEP_H

#include "job/job.h"
#include "table/binding.h"

/* It does not change while workers run. */
typedef struct {
    const struct step *step;
    const plan_extras *extras;
    schema columns;      /* that reach it: the table's own, and then the earlier steps' results */
    size_t table_count;  /* how many of those are the table's own */
    size_t hidden_count; /* the last so many can be read, but are not passed on or written */
    binding binding;
    struct plan plan;
    bool follows_filter; /* in its own pipeline */
    void *fold_state;    /* for the engine, if the operation folds */
} bound_step;

/* Has `step` and `extras` set, and the rest zeroed. */
bound_step *steps_new(const struct job *job, const plan_extras *extras);

/* The first step has its columns, binding and plan. This binds the aggregates and the later steps.
 * `where` is the place of the table's header. */
bool steps_bind(bound_step *steps, const struct job *job, location where, problem *why);

/* Leaves them as steps_new does. */
void steps_unbind(bound_step *steps, size_t count);

void steps_free(bound_step *steps, size_t count);

/* How many of the columns that reach a step stand before its results. */
static inline size_t step_passed_count(const bound_step *self)
{
    return self->plan.op->fold ? 0 : schema_count(&self->columns) - self->hidden_count;
}

/* The columns that a job of one plan writes. Free the layout even if this fails. */
bool steps_make_layout(row_layout *layout, const bound_step *last, const struct job *job,
                       bool has_rows, location where, problem *why);

#endif
