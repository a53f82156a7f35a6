/* Reads a finished tally at one depth, each cell with the totals of all that are in it.
 *
 * A cell's descendants lie side by side, though they may run on over several partitions. A reading
 * of one partition gives the cells that start in it, so partitions can be read on many threads. */
#ifndef TALLY_ROLL_UP_H
#define TALLY_ROLL_UP_H

#include "tally/tally.h"

/* In place of a depth: gives each cell at its own depth, with only its own rows. */
enum { OWN_DEPTHS = QB_MAX_DEPTH + 1 };

/* A zeroed one is ready to begin, and may be begun many times. */
typedef struct {
    const tally *cells; /* NULL if it reads entries that are in no tally */
    const aggregate_set *aggregates;
    unsigned depth;
    size_t partition;
    const char *next, *end;
    tally_entry *merged; /* or NULL */
} roll_up;

/* Starts on the partition that has this number. */
void roll_up_begin(roll_up *self, const tally *cells, size_t number, unsigned depth);

/* Or on some entries that are in order. */
void roll_up_begin_entries(roll_up *self, const aggregate_set *aggregates, const void *entries,
                           size_t count, unsigned depth);

/* The totals of the next cell, valid until the next call; or NULL. Cells that are shallower than
 * the depth are left out. */
const tally_entry *roll_up_next(roll_up *self, qb_cell *cell);

/* The fast twin of that, for cells at their own depths with no aggregates: gives up to a batch of
 * them, and their counts of rows. Returns how many. */
size_t roll_up_next_counts(roll_up *self, cell_columns *cells, uint64_t *rows);

void roll_up_end(roll_up *self);

#endif
