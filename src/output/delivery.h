/* Where one job's chunks of output go: its output, rejects, messages, plot and baseline. */
#ifndef OUTPUT_DELIVERY_H
#define OUTPUT_DELIVERY_H

#include "check/baseline.h"
#include "check/marker.h"
#include "job/job.h"
#include "output/chunk_output.h"
#include "output/compared_columns.h"
#include "output/files.h"
#include "output/observer.h"
#include "plot/plot.h"
#include <stdatomic.h>

/* Unless max_messages is set. */
enum { USUAL_ROW_MESSAGES = 20, USUAL_BASELINE_MESSAGES = 10 };

typedef struct {
    /* Whoever runs the job sets these, and zeroes the rest. */
    run_options options;
    const struct job *job;
    plan_extras *extras; /* of each of its steps */
    size_t job_number;
    table_keys table; /* only its id_column, unless delivery_take_header fills it */
    run_files *files;
    marker *marker; /* it takes the place of a baseline; or NULL */
    problem *why;   /* what ends the run. While workers run, only a commit may set it */

    /* Set by delivery_take_header: the quoted name of a column that is like expect; or empty. */
    phrase likely_expect;

    /* Set by delivery_begin. Workers may read them. */
    const row_layout *layout;
    const struct writer *compared_as; /* NULL if no baseline is read or written */
    run_file *output, *rejects, *new_baseline, *plot_file;
    baseline *baseline; /* in an update it is the old one, if that can be compared */
    bool baseline_needs_sources, baseline_needs_names; /* see check/baseline.h */
    plot *plot;

    /* These belong to the thread that is committing a chunk, or else to the main one. */
    const source *source;
    location reading; /* a chunk's lines count from its line, which moves on with each */
    run_progress progress;
    uint64_t bytes_before; /* in earlier sources */
    row_counts counts;
    findings findings;
    buffer lacking_expect;  /* of location: the first such queries, under --strict */
    _Atomic uint64_t shown; /* messages. Workers read it too, so as to stop making them */
} delivery;

/* For a table, before delivery_begin: its header, and the column of each key that is bound. */
void delivery_take_header(delivery *self, const csv_record *names, key_set bound,
                          const uint32_t columns[KEY_COUNT]);

/* Opens the job's files, for rows that have this layout. It must outlive the commits. */
bool delivery_begin(delivery *self, const row_layout *layout);

/* Says where the next chunks come from. The source, if there is one, is cancelled on failure. */
void delivery_begin_input(delivery *self, const source *from, location start);
void delivery_end_input(delivery *self);

/* Clears what has arrived. */
bool delivery_commit(delivery *self, chunk_output *arrived);

bool delivery_finish(delivery *self);
void delivery_free(delivery *self);

/* Whether rows in this state get a message. */
bool delivery_shows(const delivery *self, row_state state);

static inline uint64_t delivery_most_row_messages(const delivery *self)
{
    return self->options.max_messages > 0 ? self->options.max_messages : USUAL_ROW_MESSAGES;
}

/* Whether the job's rows come from a table that has an expect column. */
static inline bool delivery_has_expect_column(const delivery *self)
{
    return has_key(self->table.bound, KEY_EXPECT);
}

/* The rows with no expect, in a job that is tested by its expects. */
static inline uint64_t delivery_rows_lacking_expect(const delivery *self)
{
    const bool relies_on_expects =
        delivery_has_expect_column(self) || (self->counts.expected > 0 && !self->job->baseline);
    return relies_on_expects ? self->counts.read - self->counts.expected : 0;
}

/* Whether the rows for a baseline are not those of the output, and so are written as well. */
static inline bool delivery_compares_apart(const delivery *self)
{
    return self->compared_as && (!self->output || self->compared_as != self->job->writer);
}

#endif
