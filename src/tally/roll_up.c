#include "tally/roll_up.h"

#include "text/memory.h"

#include <stdlib.h>

static void enter(roll_up *self, size_t number)
{
    const partition *part = tally_partition(self->cells, number);
    self->partition = number;
    self->next = part->sorted;
    self->end = self->next + part->count * entry_size(self->aggregates);
}

static bool next_is_with(const roll_up *self, const tally_entry *other)
{
    return self->next < self->end && entries_meet_at((const void *)self->next, other, self->depth);
}

void roll_up_begin(roll_up *self, const tally *cells, size_t number, unsigned depth)
{
    self->cells = cells;
    self->aggregates = tally_aggregates(cells);
    self->depth = depth;
    enter(self, number);
    if (depth == OWN_DEPTHS || number == 0)
        return;
    const size_t size = entry_size(self->aggregates);
    const partition *before = tally_partition(cells, number - 1);
    while (next_is_with(self, entry_at(before->sorted, before->count - 1, size)))
        self->next += size;
}

void roll_up_begin_entries(roll_up *self, const aggregate_set *aggregates, const void *entries,
                           size_t count, unsigned depth)
{
    *self = (roll_up){.aggregates = aggregates,
                      .depth = depth,
                      .next = entries,
                      .end = (const char *)entries + count * entry_size(aggregates),
                      .merged = self->merged};
}

static void clear_merged(roll_up *self)
{
    const size_t size = entry_size(self->aggregates);
    if (self->merged)
        aggregates_end(self->aggregates, entry_states(self->merged));
    else
        self->merged = allocate(1, size);
    memset(self->merged, 0, size);
}

static void merge_while_with(roll_up *self, const tally_entry *first, tally_entry *into)
{
    for (; next_is_with(self, first); self->next += entry_size(self->aggregates))
        entry_merge(into, (const void *)self->next, self->aggregates);
}

const tally_entry *roll_up_next(roll_up *self, qb_cell *cell)
{
    const size_t size = entry_size(self->aggregates);
    const unsigned least = self->depth == OWN_DEPTHS ? 0 : self->depth;
    while (self->next < self->end && entry_depth((const void *)self->next) < least)
        self->next += size;
    if (self->next == self->end)
        return NULL;
    const tally_entry *first = (const void *)self->next;
    self->next += size;
    *cell = entry_cell(first, self->depth == OWN_DEPTHS ? entry_depth(first) : self->depth);
    if (self->depth == OWN_DEPTHS || (self->next < self->end && !next_is_with(self, first)))
        return first;
    clear_merged(self);
    entry_merge(self->merged, first, self->aggregates);
    merge_while_with(self, first, self->merged);
    for (roll_up rest = *self; self->cells && rest.next == rest.end &&
                               rest.partition + 1 < tally_partition_count(self->cells);) {
        enter(&rest, rest.partition + 1);
        merge_while_with(&rest, first, self->merged);
    }
    return self->merged;
}

size_t roll_up_next_counts(roll_up *self, cell_columns *cells, uint64_t *rows)
{
    const tally_entry *entries = (const void *)self->next;
    const size_t count = smaller((size_t)(self->end - self->next) / sizeof *entries, BATCH_ROWS);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch((const char *)&entries[i] + 1024);
        cell_put(cells, i, entry_cell(&entries[i], entry_depth(&entries[i])));
        rows[i] = entry_rows(&entries[i]);
    }
    self->next += count * sizeof *entries;
    return count;
}

void roll_up_end(roll_up *self)
{
    if (self->merged)
        aggregates_end(self->aggregates, entry_states(self->merged));
    free(self->merged);
}
