/* The entries of one range of cells. New ones wait in no order, and are sorted in all at once. */
#ifndef QUERY_TALLY_PARTITION_H
#define QUERY_TALLY_PARTITION_H

#include "query/tally/entry.h"

/* A zeroed partition is empty and ready. */
typedef struct {
    void *sorted; /* each cell once */
    size_t count;
    buffer waiting;
    bool had_repeats; /* many, when it was last settled */
} partition;

/* Sorts the waiting entries in, and merges those of one cell. */
void partition_settle(partition *self, const aggregate_set *aggregates);

void partition_free(partition *self, const aggregate_set *aggregates);

#endif
