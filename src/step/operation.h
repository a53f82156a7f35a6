/* What can be asked of a cell, a box or a whole table. */
#ifndef STEP_OPERATION_H
#define STEP_OPERATION_H

#include "notation/notation.h"
#include "step/fold.h"

struct axis_names;
struct plan;

typedef enum {
    PLOT_CELLS,
    PLOT_MOVES,      /* arrows from each cell to its result */
    PLOT_WITH_QUERY, /* the results, with the query's cell or box outlined */
    PLOT_RANGES,     /* runs, from a result's first number to its second, with the box */
    PLOT_COUNTS,     /* a heat map of the counts, or of an aggregate */
} plot_style;

/* Groups of a job's settings that only some operations have a use for. */
typedef enum {
    USES_REGION = 1,
    USES_PROPERTIES = 2,
    USES_AGGREGATES = 4,
    USES_BOX_AS_REGION = 8,
} job_feature;

/* What an operation makes of a place that carries no depth. */
typedef enum {
    DEPTH_NEEDED,
    DEPTH_DEFAULTS_TO_DEEPEST, /* for degrees and regions */
    DEPTH_NOT_FOR_DEGREES,     /* as it uses a point or a shape itself, and not its cells */
} depth_use;

/* How many results a cursor can add, at least, when it is first asked for some. */
enum { LEAST_CURSOR_ROOM = 4 };

/* What a query is about to give. */
typedef struct {
    uint64_t total;
    unsigned depth; /* of the deepest result */
} forecast;

typedef struct operation {
    const char *name;
    const char *other_name;
    const char *summary;
    const char *example; /* its arguments */
    key_set keys;        /* beside its notation's and max_cells */
    /* Of those, the ones that a table's headers give by name. Either all are given or none. */
    key_set header_keys;
    key_set ranged_keys; /* the depths that may be a range */
    const input_kind *reads;
    unsigned uses; /* of job_feature */
    depth_use depth_use;
    bool changes_depth;
    bool needs_table;    /* so no single query can ask for it */
    bool keeps_place;    /* its result is the row's own point, cell or shape */
    bool gives_no_cells; /* for a later step to read */
    bool selects_rows;   /* so only the rows that are ROW_OK are written */

    const notation *appends; /* written after the notations in `to`, or alone if it has no `to` */
    /* Optional: names the columns whose values it attaches to each result, after those. */
    void (*name_attached)(const struct plan *plan, schema *names);
    plot_style plot;

    /* Optional: fills in the plan's outputs, in place of `to`. */
    void (*choose_outputs)(struct plan *plan);
    /* Optional: binds keys to the columns that `axes` names. The keys that are `given` have a value
     * or a column already. The problem has no location. */
    bool (*name_columns_to_read)(const struct axis_names *axes, key_set given, bool has_header,
                                 key_texts *columns, problem *why);

    /* Optional: refuses a plan that it cannot answer. The keys that are `given` have a value or a
     * column, and are not left to their defaults. For `must_use`, see plan_request. */
    bool (*check_plan)(const struct plan *plan, key_set given, key_set must_use, problem *why);

    /* One result for each query: fills the results from the cells, a batch at a time. */
    void (*map)(batch *rows);

    /* Or any number: `begin` may refuse its row, and `next` adds results until there is no room.
     * `fewer` says how to ask for fewer. A cursor starts zeroed and is begun many times, so it may
     * keep memory, which the optional `end` frees. A map may keep memory there too. */
    size_t cursor_size;
    forecast (*begin)(batch *rows, size_t row, void *cursor);
    void (*next)(void *cursor, results *out);
    void (*end)(void *cursor);
    const char *fewer;

    /* Or results for a whole table, from what `map` gives for each row. */
    const fold *fold;
    const struct operation *without_cells; /* optional: what it is if the cell is left out */
} operation;

/* A row for each NAME_operation, in the order of the help. The first is the default. */
#define EACH_OPERATION(ROW)                                                                        \
    ROW(convert)                                                                                   \
    ROW(zorder)                                                                                    \
    ROW(move)                                                                                      \
    ROW(offset)                                                                                    \
    ROW(parent)                                                                                    \
    ROW(children)                                                                                  \
    ROW(neighbors)                                                                                 \
    ROW(cover)                                                                                     \
    ROW(ranges)                                                                                    \
    ROW(size)                                                                                      \
    ROW(enclose)                                                                                   \
    ROW(filter)                                                                                    \
    ROW(locate)                                                                                    \
    ROW(count)                                                                                     \
    ROW(compact)                                                                                   \
    ROW(expand)                                                                                    \
    ROW(dissolve)                                                                                  \
    ROW(interleave)                                                                                \
    ROW(deinterleave)

#define DECLARE_OPERATION(name) extern const operation name##_operation;
EACH_OPERATION(DECLARE_OPERATION)

/* The same, ending with NULL. */
extern const operation *const operations[];

/* Ignores case. NULL if there is none. */
const operation *operation_find(span name);

/* What to write for a name that operation_find does not know. */
phrase operation_advice(span name);

static inline const notation *const *operation_inputs(const operation *self)
{
    return self->reads->notations;
}

/* With centroid, a box can stand for a point too. */
static inline const notation *const *operation_inputs_with(const operation *self, bool centroid)
{
    return centroid && self->reads == &cell_input ? centroid_notations : operation_inputs(self);
}

static inline bool operation_can_write(const operation *self, const notation *to)
{
    return notation_column_count(to) > 0 &&
           (!to->only_for || strcmp(to->only_for, self->name) == 0);
}

/* Whether the depth must be given, for a notation that has it among its keys. */
static inline bool operation_needs_depth(const operation *self, const notation *from)
{
    return self->depth_use == DEPTH_NEEDED || (!from->is_degrees && notation_own_keys(from) != 0);
}

/* The keys that it has a use for with one notation or, given NULL, with any. */
key_set operation_keys(const operation *self, const notation *from);

/* Those that it has a use for with any notation, if centroid is or is not set. */
static inline key_set operation_keys_with(const operation *self, bool centroid)
{
    return operation_keys(self, NULL) |
           (centroid ? operation_keys(self, &box_centroid_notation) : 0);
}

/* The map of an operation that leaves cells as they are. */
void map_unchanged(batch *rows);

/* The map to each cell's ancestor at to_depth, or else one level up. */
void map_to_ancestors(batch *rows);

#endif
