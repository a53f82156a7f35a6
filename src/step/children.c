#include "batch/batch.h"

typedef struct {
    qb_cell cell;
    unsigned depth, deepest;
    qb_children level;
} descendants;

static forecast begin_children(batch *rows, size_t row, void *cursor)
{
    descendants *self = cursor;
    const qb_cell cell = cell_at(&rows->cells, row);
    const bool is_given = plan_has(rows->plan, KEY_TO_DEPTH);
    const unsigned deepest =
        is_given ? (unsigned)rows->columns[KEY_TO_DEPTH].low[row] : cell.depth + 1U;
    if (deepest > QB_MAX_DEPTH)
        REFUSE_ROW(rows, row, NO_KEY, "a cell at depth 64 has no children; use depths 0 to 63");
    else if (deepest < cell.depth)
        REFUSE_ROW(rows, row, KEY_TO_DEPTH, "to_depth %s is above the cell; use %u to %d",
                   batch_depths(rows, row, KEY_TO_DEPTH).text, cell.depth, QB_MAX_DEPTH);
    if (!row_is_good(rows, row))
        return (forecast){0};
    self->cell = cell;
    self->deepest = deepest;
    self->depth = is_given ? (unsigned)larger(batch_shallowest(rows, row, KEY_TO_DEPTH), cell.depth)
                           : deepest;
    /* From the deepest, so that the level that is left begun is the first. */
    uint64_t total = 0;
    for (unsigned depth = deepest + 1; depth-- > self->depth;) {
        qb_children_begin(&self->level, cell, depth);
        total = add_saturating(total, self->level.total);
    }
    return (forecast){total, deepest};
}

static void next_children(void *cursor, results *out)
{
    descendants *self = cursor;
    for (qb_cell child; out->count < BATCH_ROWS;) {
        if (qb_children_next(&self->level, &child))
            cell_put(&out->cells, out->count++, child);
        else if (self->depth < self->deepest)
            qb_children_begin(&self->level, self->cell, ++self->depth);
        else
            return;
    }
}

const operation children_operation = {
    .name = "children",
    .summary = "list a cell's descendants in Z order, one level down by default",
    .example = "--tile 3/3/6",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO),
    .ranged_keys = KEY_BIT(KEY_TO_DEPTH),
    .reads = &cell_input,
    .changes_depth = true,
    .plot = PLOT_WITH_QUERY,
    .cursor_size = sizeof(descendants),
    .begin = begin_children,
    .next = next_children,
    .fewer = "lower to_depth",
};
