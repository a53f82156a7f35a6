/* A job: its settings merged, checked and given types. It points into the settings, and does not
 * change once it is prepared. */
#ifndef JOB_JOB_H
#define JOB_JOB_H

#include "format/writer.h"
#include "io/folders.h"
#include "job/step.h"

typedef enum { ON_ERROR_CONTINUE, ON_ERROR_SKIP, ON_ERROR_STOP } error_policy;

/* Where a job's settings come from, strongest first. Any may be NULL. */
typedef struct {
    const settings *flags, *own;
    const settings *shared; /* those beside `jobs`, which a job with no use for them ignores */
    location where;
    bool has_queries;
    bool is_sheet;          /* its input was given in place of a job file, with no operation */
    bool is_bare;           /* its query is in the flags, or its queries are a judge's cases */
    key_set case_keys;      /* that each of those cases has */
    bool is_one_of_several; /* so the flag for output only replaces standard output */

    folder_cache *folders;  /* for patterns. With NULL, names and paths are taken as written */
    buffer *used_variables; /* gets each name that is filled in, with its terminator */
} job_sources;

struct job {
    struct step *steps;
    size_t step_count;
    const setting *const *settings; /* the first step's */

    job_kind kind;
    location where;
    const setting *inputs; /* NULL if it reads a list. A report that has some is a sheet's */
    /* Only a table's header shows whether it is a sheet. So a job that may be one is prepared both
     * ways, and what is wrong with either way waits for the header. */
    struct job *as_sheet; /* or NULL */
    problem as_sheet_fault, as_table_fault;
    key_set query_keys; /* of a single query, or of each of a judge's cases */
    error_policy on_error;

    const char *name; /* or NULL, as are the paths but `output` */
    const char *output, *rejects, *baseline, *plot;
    const struct writer *writer;
    const setting *keep;
    formula_rule escaping;
    bool status, output_header, escape_rejects;
    bool writes_results_alone; /* without their queries, so it leaves out a bad one */
    bool has_answers;          /* those are a judge's, a line for each case */
    bool hides_values;         /* of its rows, in messages and rejects, as it has a min_count */
    bool writes_bad_rows;      /* unless on_error says otherwise */
    char output_delimiter;
    char result_separator; /* to print between a result's columns */
};

/* Free the job even if this fails. */
bool job_prepare(struct job *self, const job_sources *from, problem *why);
void job_free(struct job *self);

static inline const struct step *job_last_step(const struct job *self)
{
    return &self->steps[self->step_count - 1];
}

#endif
