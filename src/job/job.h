/* A job: its settings merged, checked and given types. It points into the settings. */
#ifndef JOB_JOB_H
#define JOB_JOB_H

#include "format/writer.h"
#include "io/folders.h"
#include "job/settings.h"
#include "query/plan.h"

typedef enum { ON_ERROR_CONTINUE, ON_ERROR_SKIP, ON_ERROR_STOP } error_policy;

/* Where a job's settings come from, strongest first. Any may be NULL. */
typedef struct {
    const settings *flags, *own;
    const settings *shared; /* those beside `jobs`, which a job with no use for them ignores */
    location where;
    bool has_queries;
    bool is_bare; /* its query comes from the command line, and only results are written */
    bool is_one_of_several; /* so the flag for output only replaces standard output */

    /* Where the job keeps what its name and paths stand for; see job/resolve.h. The caller frees
     * it. With NULL they are taken as written. */
    settings *resolved;
    folder_cache *folders;  /* for patterns; needed with `resolved` */
    buffer *used_variables; /* added to, for run/unused_variables.h; or NULL */
} job_sources;

struct job {
    /* The setting that counts for each key, or NULL; and whether it stands beside `jobs`. */
    const setting *settings[SETTING_COUNT];
    bool is_shared[SETTING_COUNT];

    job_kind kind;
    location where;
    const char *name; /* or NULL, as are the paths but `output` */
    const char *output, *rejects, *baseline, *plot;
    const struct writer *writer;
    error_policy on_error;
    formula_rule escaping;
    bool output_header, escape_rejects;
    char output_delimiter;
    char result_separator; /* to print between a result's columns */

    const operation *op;
    key_texts values;
    plan_extras extras; /* filled just before the job runs */
    key_set insisted;   /* the keys that a table's plan must have a use for */

    /* For a table */
    const setting *inputs, *keep;
    const struct reader *reader; /* NULL to choose by content */
    const notation *from;
    key_texts columns;
    const char *prefix;
    bool header, status;
    bool may_lack_header; /* nothing says that it has one, so a first line may prove to be a row */
    uint64_t header_line; /* 0 to find it */
    size_t width;         /* 0 to count the columns */
    char delimiter;       /* 0 to detect it */
    bool is_unweighted;   /* weight is false, which then leaves no setting */

    /* For a single query: the keys that it was given. A judge's cases are many, and have none. */
    bool has_one_query;
    key_set query_keys;
};

bool job_prepare(struct job *self, const job_sources *from, problem *why);

/* Whether a region alone is a query for it. */
static inline bool job_can_ask_of_region(const operation *op)
{
    return op && op->uses & USES_REGION && !op->needs_table;
}

/* Whether the job says for itself where a table's rows have their place. */
static inline bool job_names_place(const struct job *self)
{
    return self->from || ((self->values.given | self->columns.given) & PLACE_KEYS) != 0;
}

static inline bool job_reads_tables(const struct job *self)
{
    return self->kind == JOB_TABLE || self->kind == JOB_FOLD;
}

#endif
