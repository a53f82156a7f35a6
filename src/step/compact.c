#include "batch/batch.h"
#include "tally/area_fold.h"

typedef struct {
    area_fold area;
    const struct plan *plan;
    size_t uncut; /* the first cell that is in no piece */
} compaction;

typedef struct {
    const compaction *of;
    size_t next, end;
} cell_run;

static void *begin(const struct plan *plan, unsigned workers, problem *why)
{
    (void)why;
    compaction *self = area_fold_new(sizeof(compaction), workers);
    self->plan = plan;
    return self;
}

static bool finish(void *state, problem *why)
{
    (void)why;
    area_fold_finish(state);
    return true;
}

static bool cut(void *state, void *piece)
{
    compaction *self = state;
    const size_t first = self->uncut;
    self->uncut = smaller(first + PIECE_CELLS, self->area.count);
    *(cell_run *)piece = (cell_run){self, first, self->uncut};
    return first < self->uncut;
}

static void next(void *piece, results *out)
{
    cell_run *run = piece;
    while (out->count < BATCH_ROWS && run->next < run->end)
        cell_put(&out->cells, out->count++, area_cell(&run->of->area, run->next++));
    plan_split_empty_root(run->of->plan, out, 0);
}

static const fold compact_fold = {
    .begin = begin,
    .add = area_fold_add,
    .flush = area_fold_flush,
    .finish = finish,
    .piece_size = sizeof(cell_run),
    .cut = cut,
    .next = next,
    .end = area_fold_end,
};

const operation compact_operation = {
    .name = "compact",
    .summary = "replace a table's cells by the fewest with the same area",
    .example = "--to tile keys.csv",
    .keys = KEY_BIT(KEY_TO),
    .reads = &cell_input,
    .changes_depth = true,
    .map = map_unchanged,
    .needs_table = true,
    .fold = &compact_fold,
};
