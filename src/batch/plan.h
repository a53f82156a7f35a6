/* A kind of query, checked: its operation, its notations, and for each key whether the
 * value is a constant or comes with the row. Every way in goes through here. */
#ifndef BATCH_PLAN_H
#define BATCH_PLAN_H

#include "step/operation.h"

/* Those in `to`, with `path`, and an operation's own. */
enum { MAX_OUTPUTS = MAX_CELL_NOTATIONS + 2 };

/* It decides what an empty value means, and which spellings of numbers are read. */
typedef enum { ORIGIN_QUERY, ORIGIN_TABLE, ORIGIN_FLAGS } row_origin;

/* What a job's settings give its plans, beside the values of keys. Each may be NULL. They are made
 * before the job runs, and any thread may read them. */
typedef struct {
    const struct path_template *template;
    const struct path_pattern *pattern;
    const struct axis_names *axes;
    struct region *region, *outline;  /* the second is for a plot */
    bool depth_is_regions;            /* of its box, so a table's cells may have any */
    struct aggregate_set *aggregates; /* empty until the first table's header is known */
    bool points_need_no_depth;        /* as they are then counted with no cell */
    char decimal_mark;                /* of a table's numbers; 0 if the job does not say */
    /* For each key that is given, the advice to move it to another step that has a use for it, or
     * nothing. NULL in a job of one step. */
    const phrase *moves;
} plan_extras;

typedef struct {
    row_origin origin;
    const plan_extras *extras;
    const key_texts *defaults;  /* the job's values, padded and checked; they outlive the plan */
    key_set varying;            /* the keys that come with each row */
    key_set must_use;           /* the keys that it is an error to have no use for */
    span op, to;                /* used if they are among the varying keys */
    const operation *given_op;  /* NULL for the one that `op` names */
    const notation *from;       /* NULL to choose by the keys */
    const struct plan *earlier; /* of the step before, or NULL */
    bool takes_earlier_cell;    /* in place of the keys of `from` */
    bool dot_groups;
    char separator; /* to print between result columns */
} plan_request;

struct plan {
    const operation *op;
    const notation *from;
    const plan_extras *extras;
    row_origin origin;
    bool takes_earlier_cell; /* so `from` only says whether as a cell or as its box */
    number_rules rules;
    key_set varying, fixed;
    span texts[KEY_COUNT]; /* of the fixed keys */
    key_value constants[KEY_COUNT];

    const notation *outputs[MAX_OUTPUTS];
    size_t output_count;
    const notation *shallowest; /* the output with the least `deepest`; NULL if there are none */
    const notation_column *columns[MAX_PRINTED_COLUMNS];
    size_t column_count, width;
    bool is_on_map;     /* it, or an earlier step, reads or writes degrees */
    bool has_free_text; /* in a printed column, which may then need quotes */
    bool gives_cells;
    const notation *cell_notation; /* that a later step writes cells in, by default */
    bool hides_root;               /* writes it as an empty field */
    char separator;
};

/* The problem has no location. */
bool plan_make(struct plan *self, const plan_request *request, problem *why);

/* The part of plan_make that needs only the job: `op`, `to` and each value on its own. Returns the
 * key that is wrong, or NO_KEY. */
key plan_check_defaults(const key_texts *defaults, const plan_extras *extras, bool has_one_op,
                        problem *why);

/* The operation that a job's values name. */
const operation *plan_default_operation(const key_texts *defaults);

/* For a key that operation_keys does not have. A query that `lacks_op` has the default one. */
phrase plan_complain_unused(const operation *op, const notation *from, const plan_extras *extras,
                            key extra, bool lacks_op);

/* The key's entry in `moves`, or NULL if it has none. */
const char *plan_advise_move(const plan_extras *extras, key which);

/* For a range of depths in a key that is not among the operation's ranged_keys. */
phrase plan_complain_range(const operation *op, key which, span text);

static inline bool plan_has(const struct plan *self, key which)
{
    return has_key(self->varying | self->fixed, which);
}

/* Whether a key has a value or a column, and is not left to its default. */
static inline bool plan_is_given(const struct plan *self, key which)
{
    return plan_has(self, which) &&
           (has_key(self->varying, which) || self->texts[which].data != key_table[which].fallback);
}

/* For pad with no depth, which a plan finds in a constant and a notation in a row. */
extern const char pad_complaint[];

/* For zorder of x, y and z. It ends before it says how to ask for the tile. */
extern const char xyz_zorder_complaint[];

/* Adds the columns of its results: those that are printed, and then any that are attached. */
void plan_name_columns(const struct plan *self, schema *names);

/* For a compact set, from result `first` on. If it is the root, and that would be written as
 * nothing, it becomes the four cells of depth 1. */
void plan_split_empty_root(const struct plan *self, results *out, size_t first);

/* Fills the text of some results. */
void plan_print(const struct plan *self, const struct kernel *kernel, results *out);

#endif
