#include "query/tally_fold.h"

#include "query/batch.h"

void tally_fold_add(void *state, const batch *rows, size_t first, size_t end)
{
    tally_entry entries[BATCH_ROWS];
    size_t count = 0;
    for (size_t row = first; row < end; row++) {
        entries[count] = tally_entry_of(cell_at(&rows->results.cells, row), 1);
        count += row_is_good(rows, row);
    }
    tally_add(&((tally_fold *)state)->cells, entries, count);
}

void tally_fold_sort(void *state)
{
    tally_sort(&((tally_fold *)state)->cells);
}

void tally_fold_merge(void *state, void *other)
{
    tally_fold_sort(state);
    tally_fold_sort(other);
    tally_merge(&((tally_fold *)state)->cells, &((tally_fold *)other)->cells);
}

void tally_fold_next(void *state, results *out)
{
    tally_fold *self = state;
    for (; out->count < BATCH_ROWS && self->next < self->cells.count; out->count++) {
        const tally_entry *entry = &self->cells.entries[self->next++];
        out->numbers[0].low[out->count] = entry->weight;
        cell_put(&out->cells, out->count, tally_entry_cell(entry));
    }
}

void tally_fold_end(void *state)
{
    tally_free(&((tally_fold *)state)->cells);
}
