/* One step on one worker: its batch, and the rows that it passes to the next step. */
#ifndef ENGINE_STAGE_H
#define ENGINE_STAGE_H

#include "engine/bound_step.h"
#include "table/measures.h"

/* A step's rows, as the next step reads them: the columns that reached it, and then its results.
 * Nothing is copied or printed until a column is asked for. */
typedef struct {
    record_block records;
    /* For each row: the row of the step's batch that it came from, and which result it has. */
    const uint8_t *sources, *results;
    const uint8_t *result_states;
    uint8_t own_sources[BATCH_ROWS], own_states[BATCH_ROWS + 8];
    buffer wanted, fields, echo_text;
    span echoes[BATCH_ROWS];
    size_t echo_size;
    bool is_echoed;
} stage_output;

typedef struct stage {
    stage_output output; /* first, so that its reader can find the stage */
    const bound_step *bound;
    struct stage *previous, *next; /* NULL at the job's ends */
    batch *rows;
    record_block *input; /* that the batch was filled from; NULL for a fold's results */
    /* For each row, the row of the pipeline's first batch that it came from. */
    const uint8_t *first_rows;
    uint8_t own_first_rows[BATCH_ROWS];
    measure_reader measures;
} stage;

/* A stage for each step, in an array. */
stage *stages_new(const bound_step *steps, size_t count, const struct kernel *kernel);

/* Before the first batch, and whenever the steps have been bound anew. */
void stages_use_plans(stage *first);
void stages_free(stage *first);

/* From a stage whose batch is evaluated, evaluates the later ones for as long as each has one
 * result for each row. Returns the stage that it stops at, which folds, uses its cursor, or is the
 * last. */
stage *stage_advance(stage *self);

/* Makes a fold's stage the first of a pipeline, whose rows are the fold's results. */
void stage_start_pipeline(stage *self);

/* A stage with a cursor or a fold gathers results in its batch, and then passes them on together.
 * This says that those from `first` on are this row's. */
void stage_note_results(stage *self, size_t first, size_t row);

/* Adds a result that only stands for a row which has none. */
void stage_add_empty_result(stage *self, size_t row);

/* Evaluates the next stages on the gathered results, and returns as stage_advance does. */
stage *stage_pass_results(stage *self);

/* Follows a row back to the stage in which it got its state. */
const stage *stage_find_cause(const stage *self, size_t *row);

/* Follows a row back to the first filter that did not keep it, which may be this stage. If there is
 * none, gives NULL and leaves the row as it is. */
const stage *stage_find_filter(const stage *self, size_t *row);

#endif
