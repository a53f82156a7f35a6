/* The functions shared by the folds that need only the area that a table's cells cover. */
#ifndef TALLY_AREA_FOLD_H
#define TALLY_AREA_FOLD_H

#include "step/fold.h"
#include "tally/tally.h"

/* It may be the first member of a larger state. */
typedef struct {
    tally *added;
    tally_entry *cells; /* once finished: the fewest that have the area, in order */
    size_t count;
} area_fold;

/* Returns a state of `size` bytes, of which the rest are zeroed. */
void *area_fold_new(size_t size, unsigned workers);
void area_fold_add(void *state, unsigned worker, const fold_rows *added);
void area_fold_flush(void *state, unsigned worker, bool is_done);
void area_fold_finish(area_fold *self);
void area_fold_end(void *state);

static inline qb_cell area_cell(const area_fold *self, size_t i)
{
    return entry_cell(&self->cells[i], entry_depth(&self->cells[i]));
}

/* Enough results to be worth a worker's turn. */
enum { PIECE_CELLS = 16 * BATCH_ROWS };

#endif
