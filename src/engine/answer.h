/* What becomes of evaluated rows, whichever way they came in: their expects are tested, their
 * faults are noted, and their results are passed on, folded, or written and plotted. */
#ifndef ENGINE_ANSWER_H
#define ENGINE_ANSWER_H

#include "engine/long_answer.h"
#include "engine/report.h"
#include "engine/stage.h"

/* It belongs to one worker. Set `emitter.delivery`, `number` and `report`, and zero the rest. */
typedef struct {
    row_emitter emitter;
    unsigned number;       /* of the worker, from 0 */
    report_writer *report; /* NULL unless the job writes a report */

    /* The block that the pipeline has read. Each later row comes from one of these, its origin. */
    record_block *origins;
    const stage *first_stage;
    size_t origin_shift;          /* what turns a row of the first stage into its origin */
    uint8_t outcomes[BATCH_ROWS]; /* the state in which each origin is counted */
    span expects[BATCH_ROWS];     /* with no data where there is none */
    bool has_expects;

    /* While the results of one row with an expect are being made */
    struct trial *trial; /* in the first round, which only compares them */
    row_state verdict;   /* in the second, which writes them */
    buffer message, fault;
    held_row held;
} answerer;

/* Starts on a block that has been read, which has no expects until they are set. */
void answer_begin_block(answerer *self, record_block *origins, const stage *first_stage);

/* Takes some rows of a stage at which stage_advance has stopped. */
void answer_rows(answerer *self, stage *at, size_t first, size_t end);

/* For a query that has no plan, and so is in no batch. One with a misspelt key or operation was
 * never asked, so no expect can pass it. */
void answer_with_fault(answerer *self, size_t origin, span message, bool is_misspelt);

/* For --strict. Whether it is a fault is only known when the job ends. */
void answer_note_lacking_expect(answerer *self, size_t origin);

/* Takes the results that a fold has put in its stage's batch. */
void answer_fold_results(answerer *self, stage *of_fold);

/* For a job that hides values: adds a message up to its first quoted text or number. */
void add_without_values(buffer *out, span message);

void answerer_free(answerer *self);

#endif
