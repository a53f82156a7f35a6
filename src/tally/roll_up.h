/* Reads a finished tally at one depth, each cell with the totals of all that are in it.
 *
 * A cell's descendants lie side by side, though they may run on over several partitions. A reading
 * of one partition gives the cells that start in it, so partitions can be read on many threads. */
#ifndef TALLY_ROLL_UP_H
#define TALLY_ROLL_UP_H

#include "tally/tally.h"

/* For a depth: each cell as it is, with only its own rows. */
enum { OWN_DEPTHS = QB_MAX_DEPTH + 1 };

/* A zeroed one is ready to begin, and may be begun many times. */
typedef struct {
    const tally *cells;
    const aggregate_set *aggregates;
    unsigned depth;
    size_t partition;
    const char *next, *end;
    tally_entry *merged; /* or NULL */
} roll_up;

/* Starts on the partition that has this number. */
void roll_up_begin(roll_up *self, const tally *cells, size_t number, unsigned depth);

/* The totals of the next cell, valid until the next call; or NULL. Cells that are shallower than
 * the depth are left out. */
const tally_entry *roll_up_next(roll_up *self, qb_cell *cell);

void roll_up_end(roll_up *self);

#endif
