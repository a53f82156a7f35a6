/* Where one job's chunks of output go: its output, rejects, messages, plot and baseline. */
#ifndef OUTPUT_DELIVERY_H
#define OUTPUT_DELIVERY_H

#include "check/baseline.h"
#include "output/chunk_output.h"
#include "plot/plot.h"
#include "run/run.h"

#include <stdatomic.h>

enum { MESSAGES_SHOWN = 20 };

/* Set the run and the job, and zero the rest. */
typedef struct {
    struct run *run;
    const struct job *job;

    /* What is being read. A chunk's lines count from `line`, which moves on with each. */
    const source *source;
    location reading;
    run_progress progress;
    uint64_t bytes_before; /* in earlier sources */

    run_file *output, *rejects, *new_baseline, *plot_file;
    baseline *baseline;
    plot *plot;

    row_counts counts;
    atomic_uint shown;
    buffer findings; /* of a check, a line each */
} delivery;

/* Opens the job's files. The header is a CSV record, given even if it is not to be written, and
 * `comparisons` has a baseline_rule for each of its columns. */
bool delivery_begin(delivery *self, span header, span comparisons);

/* Clears what has arrived. On failure it cancels the source. */
bool delivery_commit(delivery *self, chunk_output *arrived);

/* False in a check that has only expects to test. */
static inline bool delivery_takes_rows(const delivery *self)
{
    return self->output || self->baseline || self->new_baseline;
}

bool delivery_finish(delivery *self);
void delivery_free(delivery *self);

/* Whether rows in this state get a message. */
bool delivery_shows(const delivery *self, row_state state);

#endif
