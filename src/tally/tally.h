/* The distinct cells of a table, each with its count of rows and its aggregates. */
#ifndef TALLY_TALLY_H
#define TALLY_TALLY_H

#include "tally/partition.h"

typedef struct tally tally;

/* The bytes that all the workers' own tables may take together, and the most cells that a partition
 * keeps. Tests make them small. */
typedef struct {
    size_t table_bytes, partition_cells;
} tally_sizes;

extern const tally_sizes usual_tally_sizes;

/* If the aggregates have groups, each cell's first so many levels are its group's number. */
enum { GROUP_LEVELS = 16 };

/* `aggregates` is NULL for a tally that only counts. */
tally *tally_new(const aggregate_set *aggregates, unsigned workers, tally_sizes sizes);

/* On that worker's thread: adds the rows from `first` up to `end`. */
void tally_add(tally *self, unsigned worker, const cell_columns *cells,
               const measure_values *measures, size_t first, size_t end);

/* On that worker's thread, between chunks: empties the worker's table into the partitions if it is
 * nearly full or the worker is done, so that tally_add and tally_finish need not. */
void tally_flush(tally *self, unsigned worker, bool is_done);

/* Once no more will be added: sorts it, on as many threads as it has workers. */
void tally_finish(tally *self);

/* A finished tally's cells are in its partitions, in order. None is empty. */
size_t tally_partition_count(const tally *self);
const partition *tally_partition(const tally *self, size_t i);

void tally_free(tally *self);

/* Reads a finished tally at one depth, each cell with the totals of all that are in it.
 *
 * A cell's descendants lie side by side, though they may run on over several partitions. A reading
 * of one partition gives the cells that start in it, so partitions can be read on many threads. */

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
