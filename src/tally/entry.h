/* A cell as a tally holds it. Entries are ordered as the text of their quadkeys is, so a cell comes
 * just before its descendants. */
#ifndef TALLY_ENTRY_H
#define TALLY_ENTRY_H

#include "tally/aggregate.h"

/* The states of the cell's aggregates follow it, so entries are `entry_size` bytes apart. */
typedef struct {
    uint64_t high, low; /* the Z-order index, moved to the top of 128 bits */
    uint64_t tail;      /* a count of rows, above a byte for the depth */
} tally_entry;

enum { ONE_ROW = 1 << 8 };

static inline size_t entry_size(const aggregate_set *aggregates)
{
    return sizeof(tally_entry) + aggregates->state_size;
}

static inline tally_entry *entry_at(const void *entries, size_t i, size_t size)
{
    return (tally_entry *)((char *)entries + i * size);
}

static inline char *entry_states(const tally_entry *self)
{
    return (char *)(self + 1);
}

static inline unsigned entry_depth(const tally_entry *self)
{
    return self->tail % ONE_ROW;
}

static inline uint64_t entry_rows(const tally_entry *self)
{
    return self->tail / ONE_ROW;
}

static inline uint128 entry_path(const tally_entry *self)
{
    return (uint128)self->high << 64 | self->low;
}

static inline tally_entry entry_of(qb_cell cell, uint64_t rows)
{
    const unsigned gap = QB_MAX_DEPTH - cell.depth;
    const uint64_t row = shift_up(cell.row, gap), col = shift_up(cell.col, gap);
    return (tally_entry){(uint64_t)interleave(row >> 32, col >> 32),
                         cell.depth > 32 ? (uint64_t)interleave((uint32_t)row, (uint32_t)col) : 0,
                         rows * ONE_ROW + cell.depth};
}

/* The cell's ancestor at a depth. At its own depth, that is the cell. */
static inline qb_cell entry_cell(const tally_entry *self, unsigned depth)
{
    if (depth <= 32)
        return (qb_cell){gather_bits(self->high >> 1) >> (32 - depth),
                         gather_bits(self->high) >> (32 - depth), (uint8_t)depth};
    const uint128 index = entry_path(self) >> (128 - 2 * depth);
    return (qb_cell){odd_bits(index), even_bits(index), (uint8_t)depth};
}

/* Whether both are in one cell of that depth. */
static inline bool entries_meet_at(const tally_entry *a, const tally_entry *b, unsigned depth)
{
    return (entry_path(a) ^ entry_path(b)) <= last_curve_index(QB_MAX_DEPTH - depth) &&
           entry_depth(a) >= depth && entry_depth(b) >= depth;
}

static inline bool entry_is_same_cell(const tally_entry *a, const tally_entry *b)
{
    return ((a->high ^ b->high) | (a->low ^ b->low) | (uint8_t)(a->tail ^ b->tail)) == 0;
}

static inline bool entry_comes_before(const tally_entry *a, const tally_entry *b)
{
    if (__builtin_expect(a->high != b->high, 1))
        return a->high < b->high;
    return a->low != b->low ? a->low < b->low : entry_depth(a) < entry_depth(b);
}

/* Most entries have no states, and a call would cost more than the copy. */
static inline void entry_copy(tally_entry *to, const tally_entry *from, size_t size)
{
    *to = *from;
    if (size > sizeof *to)
        memmove(to + 1, from + 1, size - sizeof *to);
}

/* Adds the other's rows and states. */
static inline void entry_merge(tally_entry *self, const tally_entry *other,
                               const aggregate_set *aggregates)
{
    self->tail += entry_rows(other) * ONE_ROW;
    if (aggregates->use_count > 0)
        aggregates_merge(aggregates, entry_states(self), entry_states(other));
}

#endif
