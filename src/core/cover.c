/* The cells of a box.
 *
 * The walk (core/walk.h) goes down until it meets a cell that the box holds whole. A compact cover
 * is those cells. A full cover is their descendants at the box's depth. */
#include "core/walk.h"

/* Only the nodes at even levels are squares. A box that crosses the grid's east edge has a gap
 * between its two sides, so a node that both run through is never whole. */
static bool is_whole_cell(const qb_box *box, unsigned level, unsigned edges)
{
    if (level % 2 != 0 || (box->col_min > box->col_max && (edges & AT_BOTH) == AT_BOTH))
        return false;
    const qb_box held = node_extent(box, level, edges);
    return (held.row_min | held.col_min) == 0 &&
           (held.row_max & held.col_max) == last_index(level / 2);
}

static uint64_t count_whole_cells(const qb_walk *walk)
{
    census nodes = census_of_top();
    uint64_t total = 0;
    /* Every node at level 0 is whole, so none is left after that. */
    for (unsigned level = walk->top; nodes.kinds != 0; level--) {
        for (unsigned left = census_restart(&nodes); left != 0; left &= left - 1) {
            const unsigned edges = (unsigned)__builtin_ctz(left);
            if (is_whole_cell(&walk->box, level, edges))
                total = add_saturating(total, census_take(&nodes, edges));
            else
                census_split(&nodes, edges, halves_of(&walk->box, level, edges));
        }
    }
    return total;
}

qb_status qb_cover_begin(qb_cover *cover, qb_box box, bool compact)
{
    const qb_status status = walk_begin(&cover->walk, box);
    if (status != QB_OK)
        return status;
    const uint64_t last_col = (box.col_max - box.col_min) & last_index(box.depth);
    cover->total = compact ? count_whole_cells(&cover->walk)
                           : area_saturating(box.row_max - box.row_min, last_col);
    cover->block = (qb_children){.done = true};
    cover->compact = compact;
    return QB_OK;
}

bool qb_cover_next(qb_cover *cover, qb_cell *cell)
{
    qb_walk *walk = &cover->walk;
    if (qb_children_next(&cover->block, cell))
        return true;
    if (walk->done)
        return false;
    while (!is_whole_cell(&walk->box, walk->level, walk->edges[walk->level]))
        walk_descend(walk);
    const qb_cell corner = {walk->row, walk->col, walk->box.depth};
    *cell = cell_ancestor(corner, corner.depth - walk->level / 2U);
    walk_advance(walk);
    if (cover->compact || cell->depth == corner.depth)
        return true;
    qb_children_begin(&cover->block, *cell, corner.depth);
    return qb_children_next(&cover->block, cell);
}
