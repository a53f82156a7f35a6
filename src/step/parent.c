#include "batch/batch.h"

#include "core/cell.h"

/* A cell need reach only the start of a range. */
static bool reaches_to_depth(batch *rows, size_t row)
{
    const unsigned shallowest = batch_shallowest(rows, row, KEY_TO_DEPTH);
    if (shallowest > rows->cells.depth[row])
        REFUSE_ROW(rows, row, KEY_TO_DEPTH, "to_depth %s is deeper than the cell; use 0 to %u",
                   batch_depths(rows, row, KEY_TO_DEPTH).text, rows->cells.depth[row]);
    return shallowest <= rows->cells.depth[row];
}

/* The fast twin of map_to_ancestors, for cells of one depth that all go up to another. */
static bool map_up_together(batch *rows)
{
    const size_t count = rows->count;
    const cell_columns *cells = &rows->cells;
    cell_columns *above = &rows->results.cells;
    const unsigned depth = (unsigned)rows->plan->constants[KEY_TO_DEPTH].low;
    const unsigned levels = cells->depth[0] - depth;
    if (count == 0 || !has_key(rows->plan->fixed, KEY_TO_DEPTH) || levels >= 64 ||
        memcmp(cells->depth, cells->depth + 1, count - 1) != 0)
        return false;
    for (size_t row = 0; row < count; row++) {
        above->row[row] = cells->row[row] >> levels;
        above->col[row] = cells->col[row] >> levels;
    }
    memset(above->depth, (int)depth, count);
    return true;
}

void map_to_ancestors(batch *rows)
{
    if (map_up_together(rows))
        return;
    const bool is_given = plan_has(rows->plan, KEY_TO_DEPTH);
    for (size_t row = 0; row < rows->count; row++) {
        const qb_cell cell = cell_at(&rows->cells, row);
        const unsigned depth =
            is_given ? (unsigned)rows->columns[KEY_TO_DEPTH].low[row] : cell.depth - 1U;
        if (depth <= cell.depth)
            cell_put(&rows->results.cells, row, cell_ancestor(cell, depth));
        else if (!is_given)
            REFUSE_ROW(rows, row, NO_KEY, "the root has no parent; set to_depth to 0 to keep it");
        else if (reaches_to_depth(rows, row))
            cell_put(&rows->results.cells, row, cell);
    }
}

typedef struct {
    qb_cell cell;
    unsigned depth, deepest;
} ancestors;

static forecast begin_ancestors(batch *rows, size_t row, void *cursor)
{
    if (!reaches_to_depth(rows, row))
        return (forecast){0};
    ancestors *self = cursor;
    self->cell = cell_at(&rows->cells, row);
    self->depth = batch_shallowest(rows, row, KEY_TO_DEPTH);
    self->deepest = (unsigned)smaller(rows->columns[KEY_TO_DEPTH].low[row], self->cell.depth);
    return (forecast){self->deepest - self->depth + 1, self->deepest};
}

static void next_ancestors(void *cursor, results *out)
{
    ancestors *self = cursor;
    while (out->count < BATCH_ROWS && self->depth <= self->deepest)
        cell_put(&out->cells, out->count++, cell_ancestor(self->cell, self->depth++));
}

const operation parent_operation = {
    .name = "parent",
    .summary = "find a cell's ancestor, one level up by default",
    .example = "--quadkey 30100133130 --to-depth 9",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO),
    .ranged_keys = KEY_BIT(KEY_TO_DEPTH),
    .reads = &cell_input,
    .changes_depth = true,
    .plot = PLOT_WITH_QUERY,
    .map = map_to_ancestors,
    .cursor_size = sizeof(ancestors),
    .begin = begin_ancestors,
    .next = next_ancestors,
    .fewer = "narrow to_depth",
};
