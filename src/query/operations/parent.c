#include "query/batch.h"

#include "core/cell.h"

void map_to_ancestors(batch *rows)
{
    const bool is_given = plan_has(rows->plan, KEY_TO_DEPTH);
    for (size_t row = 0; row < rows->count; row++) {
        const qb_cell cell = cell_at(&rows->cells, row);
        const unsigned depth =
            is_given ? (unsigned)rows->columns[KEY_TO_DEPTH].low[row] : cell.depth - 1U;
        if (depth <= cell.depth)
            cell_put(&rows->results.cells, row, cell_ancestor(cell, depth));
        else if (is_given)
            REFUSE_ROW(rows, row, KEY_TO_DEPTH, "to_depth %u is deeper than the cell; use 0 to %u",
                       depth, cell.depth);
        else
            REFUSE_ROW(rows, row, NO_KEY, "the root has no parent; set to_depth to 0 to keep it");
    }
}

const operation parent_operation = {
    .name = "parent",
    .summary = "find a cell's ancestor, one level up by default",
    .example = "--quadkey 30100133130 --to-depth 9",
    .keys = KEY_BIT(KEY_TO_DEPTH) | KEY_BIT(KEY_TO),
    .reads = &cell_input,
    .changes_depth = true,
    .plot = PLOT_FAMILY,
    .map = map_to_ancestors,
};
