/* One of a job's operations, with the settings that belong to it. */
#ifndef JOB_STEP_H
#define JOB_STEP_H

#include "batch/plan.h"
#include "format/reader.h"
#include "job/settings.h"

struct step {
    /* The setting that counts for each name, or NULL; and whether it stands beside `jobs`. The
     * first step also has those of the job as a whole. */
    const setting *settings[SETTING_COUNT];
    bool is_shared[SETTING_COUNT];
    settings resolved; /* what its paths stand for: see job/paths.h */
    location where;
    size_t number; /* from 1; or 0 if it is the job's only step */
    job_kind kind; /* of the job that it would be on its own */

    const operation *op;
    key_texts values, columns;
    key_set must_use; /* the keys that its plan must have a use for */
    const notation *from;
    const char *prefix;
    plan_extras extras;   /* without what is loaded when the job runs */
    decimal min_count;    /* or NO_DECIMAL */
    bool is_unweighted;   /* weight is false, which then leaves no setting */
    bool may_be_sheet;    /* it reads a table, and says neither its op nor its notation */
    table_settings table; /* for the first step of a job that reads tables */
};

/* These three read a step's chosen settings, in this order. */

/* With `has_own_query`, a query's values are left out, since a wrong one is then a row error. */
bool step_read_values(struct step *self, bool has_own_query, bool has_one_op, problem *why);

/* Drops a shared region that the step has no use for. Takes a box that is the step's region out of
 * its values, so that the table's own notation is free to be chosen. */
bool step_read_region(struct step *self, problem *why);

/* For a step that reads columns. A layer is one source of settings, or NULL; give the weakest
 * first. The step must have a use for what a layer that `insists` names. */
bool step_read_columns(struct step *self, const settings *layer, bool insists, problem *why);
bool step_check_columns(struct step *self, problem *why);

void step_free(struct step *self);

/* "step 2 (count): ", or nothing for a job's only step. */
phrase step_label(const struct step *self);

/* Puts that before a problem's text, and returns false. */
bool step_blame(const struct step *self, problem *why);

/* The keys of a box that is the step's region, or 0. */
key_set step_region_box_keys(const struct step *self);

/* The step's `pad` if that is false, or else NULL. A true one needs the depth of the job's own
 * table, so it says nothing of a region. */
const setting *step_false_pad(const struct step *self);

/* Whether a box or a shape stands for its centroid. */
bool step_takes_centroid(const struct step *self);

/* Whether the step says for itself where a row has its place. */
static inline bool step_names_place(const struct step *self)
{
    return self->from || ((self->values.given | self->columns.given) & PLACE_KEYS) != 0;
}

/* Whether a region alone is a query for it. */
static inline bool operation_can_ask_of_region(const operation *op)
{
    return op && op->uses & USES_REGION && !op->needs_table;
}

#endif
