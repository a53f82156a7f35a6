#include "tally/area_fold.h"

#include "batch/batch.h"
#include "text/memory.h"

#include <stdlib.h>

void *area_fold_new(size_t size, unsigned workers)
{
    area_fold *self = allocate(1, size);
    self->added = tally_new(NULL, workers, usual_tally_sizes);
    return self;
}

void area_fold_add(void *state, unsigned worker, const fold_rows *added)
{
    tally_add(((area_fold *)state)->added, worker, &added->rows->results.cells, NULL, added->first,
              added->end);
}

void area_fold_flush(void *state, unsigned worker, bool is_done)
{
    tally_flush(((area_fold *)state)->added, worker, is_done);
}

/* The cells are sorted and none overlap, so four of one depth that span a parent fill it. */
static bool fill_their_parent(const tally_entry *four)
{
    const unsigned depth = entry_depth(four);
    return depth > 0 && entry_depth(&four[1]) == depth && entry_depth(&four[2]) == depth &&
           entry_depth(&four[3]) == depth && entries_meet_at(four, &four[3], depth - 1);
}

/* An ancestor sorts just before its descendants, and siblings end up side by side. */
static void add_in_order(area_fold *self, const tally_entry *next)
{
    tally_entry *cells = self->cells;
    size_t kept = self->count;
    if (kept > 0 && entries_meet_at(&cells[kept - 1], next, entry_depth(&cells[kept - 1])))
        return;
    cells[kept++] = *next;
    for (; kept >= 4 && fill_their_parent(&cells[kept - 4]); kept -= 3)
        cells[kept - 4].tail = entry_depth(&cells[kept - 4]) - 1;
    self->count = kept;
}

void area_fold_finish(area_fold *self)
{
    tally_finish(self->added);
    size_t most = 0;
    for (size_t i = 0; i < tally_partition_count(self->added); i++)
        most += tally_partition(self->added, i)->count;
    self->cells = reallocate(NULL, most, sizeof *self->cells);
    for (size_t i = 0; i < tally_partition_count(self->added); i++) {
        const partition *each = tally_partition(self->added, i);
        for (size_t k = 0; k < each->count; k++)
            add_in_order(self, entry_at(each->sorted, k, sizeof(tally_entry)));
    }
    tally_free(self->added);
    self->added = NULL;
}

void area_fold_end(void *state)
{
    area_fold *self = state;
    tally_free(self->added);
    free(self->cells);
    free(self);
}
