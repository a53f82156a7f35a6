/* Lines up a stretch of the baseline's rows with a stretch of the output's, by their hashes. */
#ifndef CHECK_ALIGN_H
#define CHECK_ALIGN_H

#include "text/buffer.h"

/* A run is RUN_ROWS neighbouring rows. If both sides have the same run, they are taken to agree
 * there. */
enum { WINDOW_ROWS = 1 << 14, RUN_ROWS = 8 };

typedef struct {
    uint64_t whole;
    uint64_t inputs; /* the same as `whole` for a row that shows none */
} row_hashes;

typedef struct {
    const row_hashes *rows;
    size_t count;  /* WINDOW_ROWS at most */
    bool has_more; /* rows after these */
} row_window;

/* A pair takes the next row of each side; they may or may not differ. */
typedef enum { STEP_PAIR, STEP_REMOVED, STEP_ADDED } align_step;

typedef struct {
    buffer steps;       /* an align_step a byte */
    size_t equal_pairs; /* whose whole rows hash alike */
} alignment;

/* Replaces the steps. If neither side has more, they take every row. Otherwise they stop where the
 * sides were last seen to agree, so there are none if the windows have too little in common. */
void align_windows(alignment *self, row_window stored, row_window computed);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

/* A sample of the places in a whole baseline, in fixed memory. It tells where the output goes on
 * after more rows were removed than a window holds. A zeroed one is empty and ready. */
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
bool landmarks_find(const landmarks *self, row_window computed, uint64_t first, uint64_t *distance);

#endif
