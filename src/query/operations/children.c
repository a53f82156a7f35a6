#include "query/batch.h"

static forecast begin_children(batch *rows, size_t row, void *cursor)
{
    qb_children *children = cursor;
    const qb_cell cell = cell_at(&rows->cells, row);
    const bool is_given = plan_has(rows->plan, KEY_TO_DEPTH);
    const unsigned depth =
        is_given ? (unsigned)rows->columns[KEY_TO_DEPTH].low[row] : cell.depth + 1U;
    if (qb_children_begin(children, cell, depth) == QB_OK)
        return (forecast){children->total, depth};
    if (is_given)
        REFUSE_ROW(rows, row, KEY_TO_DEPTH, "to_depth %u is above the cell; use %u to %d", depth,
                   cell.depth, QB_MAX_DEPTH);
    else
        REFUSE_ROW(rows, row, NO_KEY, "a cell at depth 64 has no children; use depths 0 to 63");
    return (forecast){0};
}

static void next_children(void *cursor, results *out)
{
    for (qb_cell child; out->count < BATCH_ROWS && qb_children_next(cursor, &child);)
        cell_put(&out->cells, out->count++, child);
}

const operation children_operation = {
    .name = "children",
    .summary = "list a cell's descendants in Z order, one level down by default",
    .example = "--tile 3/3/6",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO),
    .reads = &cell_input,
    .changes_depth = true,
    .plot = PLOT_FAMILY,
    .cursor_size = sizeof(qb_children),
    .begin = begin_children,
    .next = next_children,
    .fewer = "lower to_depth",
};
