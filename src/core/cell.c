#include "core/cell.h"

static qb_status move(qb_cell cell, qb_offset dx, qb_offset dy, bool wrap, qb_cell *moved)
{
    const qb_status status = cell_check(cell, QB_MAX_DEPTH);
    if (status != QB_OK)
        return status;
    if (!cell_step(&cell, dx, dy, wrap))
        return QB_OFF_GRID;
    *moved = cell;
    return QB_OK;
}

qb_status qb_cell_move(qb_cell cell, qb_offset dx, qb_offset dy, qb_cell *moved)
{
    return move(cell, dx, dy, false, moved);
}

qb_status qb_cell_move_wrapped(qb_cell cell, qb_offset dx, qb_offset dy, qb_cell *moved)
{
    return move(cell, dx, dy, true, moved);
}

qb_status qb_cell_parent(qb_cell cell, unsigned depth, qb_cell *parent)
{
    const qb_status status = depth > cell.depth ? QB_BAD_DEPTH : cell_check(cell, QB_MAX_DEPTH);
    if (status == QB_OK)
        *parent = cell_ancestor(cell, depth);
    return status;
}
