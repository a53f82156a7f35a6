#include "query/batch.h"
#include "query/tally_fold.h"

/* The bits of a path below a depth. */
static uint128 bits_below(unsigned depth)
{
    return last_curve_index(QB_MAX_DEPTH - depth);
}

static bool holds(const tally_entry *outer, const tally_entry *inner)
{
    return (inner->path & ~bits_below(outer->depth)) == outer->path;
}

/* The cells are sorted and none overlap, so four of one depth that span a parent fill it. */
static bool fill_their_parent(const tally_entry *four)
{
    const unsigned depth = four[0].depth;
    return depth > 0 && four[1].depth == depth && four[2].depth == depth &&
           four[3].depth == depth && four[0].path == (four[3].path & ~bits_below(depth - 1));
}

/* An ancestor sorts just before its descendants, and siblings end up side by side. */
static void keep_fewest_cells(void *state)
{
    cell_tally *sorted = &((tally_fold *)state)->cells;
    tally_sort(sorted);
    tally_entry *cells = sorted->entries;
    size_t kept = 0;
    for (size_t i = 0; i < sorted->count; i++) {
        if (kept > 0 && holds(&cells[kept - 1], &cells[i]))
            continue;
        cells[kept++] = cells[i];
        for (; kept >= 4 && fill_their_parent(&cells[kept - 4]); kept -= 3)
            cells[kept - 4].depth--;
    }
    sorted->count = kept;
}

static const fold compact_fold = {
    .size = sizeof(tally_fold),
    .add = tally_fold_add,
    .seal = tally_fold_sort,
    .merge = tally_fold_merge,
    .finish = keep_fewest_cells,
    .next = tally_fold_next,
    .end = tally_fold_end,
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
