/* The steps that the folds over a tally of cells share. */
#ifndef QUERY_TALLY_FOLD_H
#define QUERY_TALLY_FOLD_H

#include "query/cell_tally.h"
#include "query/fold.h"

typedef struct {
    cell_tally cells;
    size_t next; /* to be given as a result */
} tally_fold;

void tally_fold_add(void *state, const batch *rows, size_t first, size_t end);
void tally_fold_sort(void *state);
void tally_fold_merge(void *state, void *other);

/* Each cell's weight is its first number. */
void tally_fold_next(void *state, results *out);
void tally_fold_end(void *state);

#endif
