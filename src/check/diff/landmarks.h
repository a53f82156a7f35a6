/* A sample of the places in a whole baseline, in fixed memory. It tells where the output goes on
 * after more rows were removed than a window holds. */
#ifndef CHECK_DIFF_LANDMARKS_H
#define CHECK_DIFF_LANDMARKS_H

#include "check/diff/align.h"

/* A zeroed one is empty and ready. */
typedef struct {
    buffer marks;
    unsigned sample_bits;        /* one run in 2^sample_bits is kept */
    row_hashes recent[RUN_ROWS]; /* the last rows that were added, oldest first */
    uint64_t rows;
} landmarks;

/* Add each of the baseline's rows in order, and then sort. */
void landmarks_add(landmarks *self, row_hashes row);
void landmarks_sort(landmarks *self);

/* How many of the baseline's rows, from row `first` on, come before the place where the window's
 * rows are. False if they are nowhere after it. Rows count from 0. */
bool landmarks_find(const landmarks *self, row_window made, uint64_t first, uint64_t *distance);

void landmarks_free(landmarks *self);

#endif
