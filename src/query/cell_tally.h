/* Distinct cells, each with a weight. A zeroed tally is empty and ready. */
#ifndef QUERY_CELL_TALLY_H
#define QUERY_CELL_TALLY_H

#include "core/bits.h"

typedef struct {
    uint128 path; /* the Z-order index, moved to the top bits */
    uint64_t weight;
    uint8_t depth;
} tally_entry;

/* A hash table until it is sorted, and then a list that takes no more cells. */
typedef struct {
    tally_entry *entries;
    size_t count, capacity;
} cell_tally;

static inline tally_entry tally_entry_of(qb_cell cell, uint64_t weight)
{
    const uint128 index = interleave(cell.row, cell.col);
    return (tally_entry){cell.depth == 0 ? 0 : index << (128 - 2 * cell.depth), weight, cell.depth};
}

static inline qb_cell tally_entry_cell(const tally_entry *entry)
{
    const uint128 index = entry->depth == 0 ? 0 : entry->path >> (128 - 2 * entry->depth);
    return (qb_cell){odd_bits(index), even_bits(index), entry->depth};
}

/* Weights are not 0. */
void tally_add(cell_tally *self, const tally_entry *entries, size_t count);

/* Makes a list of the cells, in the text order of their quadkeys, unless it is one already. */
void tally_sort(cell_tally *self);

/* Merges one sorted tally into another, and frees it. */
void tally_merge(cell_tally *self, cell_tally *other);

void tally_free(cell_tally *self);

#endif
