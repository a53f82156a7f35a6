/* The entries of one range of cells. New ones wait in no order, and are sorted in all at once. */
#ifndef TALLY_PARTITION_H
#define TALLY_PARTITION_H

#include "tally/entry.h"

/* A zeroed partition is empty and ready. */
typedef struct {
    void *sorted; /* each cell once */
    size_t count;
    struct shared_block *shared; /* the block that `sorted` lies in, or NULL if it has its own */
    void *waiting;
    size_t waiting_count, waiting_room; /* the room is for the sorted entries too */
    bool had_repeats;                   /* its last sort merged many entries */
} partition;

/* Adds the entries at the chosen places, and sorts if enough are then waiting. */
void partition_add(partition *self, const void *entries, const uint32_t *chosen, size_t count,
                   const aggregate_set *aggregates, buffer *scratch);

/* Sorts the waiting entries in, and merges those of one cell. The scratch is the thread's own. */
void partition_sort(partition *self, const aggregate_set *aggregates, buffer *scratch);

/* Moves the waiting entries to the end of `out`. */
void partition_take_waiting(partition *self, size_t entry_size, buffer *out);

/* Gives a partition of its entries from `first` on, and keeps the rest. None may be waiting. The
 * two share their block until each is next sorted, so cutting copies nothing. */
partition partition_cut(partition *self, size_t first, size_t entry_size);

void partition_free(partition *self, const aggregate_set *aggregates);

#endif
