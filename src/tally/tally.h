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

const aggregate_set *tally_aggregates(const tally *self);

void tally_free(tally *self);

#endif
