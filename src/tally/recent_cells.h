/* One worker's hash table of the cells that it has met lately. */
#ifndef TALLY_RECENT_CELLS_H
#define TALLY_RECENT_CELLS_H

#include "tally/entry.h"

/* Entries stay where they are added. Until they are taken, `high` and `low` hold a row and a
 * column, which saves interleaving them for every row of input. */
typedef struct {
    char *entries;
    size_t count, capacity, entry_size;
    uint32_t *slots; /* an entry's number from 1, or 0. The entries follow them in one block */
    unsigned slot_bits;
    size_t rows;              /* since it was last emptied */
    size_t count_when_tidied; /* which tells how fast it fills */
    /* If few rows shared a cell, looking them up was wasted. For this many fills they are only
     * listed, with their paths, and the partitions find any repeats. */
    unsigned rests;
} recent_cells;

/* The capacity is a power of two. */
recent_cells recent_cells_make(size_t capacity, size_t entry_size);

/* Counts a row for each of `count` cells from `first` on, and gives each one's states. There must
 * be room for them all to be new. */
void recent_cells_add(recent_cells *self, const cell_columns *cells, size_t first, size_t count,
                      char **states);

/* Empties it, and returns how many entries it had. Those are in `entries` until the next add, and
 * the caller owns their states. */
size_t recent_cells_take(recent_cells *self);

/* It leaves alone what the entries' states hold. */
void recent_cells_free(recent_cells *self);

#endif
