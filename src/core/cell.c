#include "core/cell.h"

qb_status qb_cell_from_grid(unsigned depth, uint64_t row, uint64_t col, qb_cell *cell)
{
    const qb_cell made = {row, col, (uint8_t)depth};
    const qb_status status = depth > QB_MAX_DEPTH ? QB_BAD_DEPTH : cell_check(made, QB_MAX_DEPTH);
    if (status == QB_OK)
        *cell = made;
    return status;
}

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

qb_status qb_cell_offset(qb_cell cell, qb_cell target, qb_offset *dx, qb_offset *dy)
{
    if (cell.depth != target.depth || cell.depth > QB_MAX_DEPTH)
        return QB_BAD_DEPTH;
    if ((cell.row | cell.col | target.row | target.col) > last_index(cell.depth))
        return QB_OUT_OF_RANGE;
    *dx = offset_difference(target.col, cell.col);
    *dy = offset_difference(cell.row, target.row);
    return QB_OK;
}

qb_status qb_cell_offset_wrapped(qb_cell cell, qb_cell target, qb_offset *dx, qb_offset *dy)
{
    const qb_status status = qb_cell_offset(cell, target, dx, dy);
    if (status == QB_OK) {
        const uint64_t east = (target.col - cell.col) & last_index(cell.depth);
        const uint64_t west = (cell.col - target.col) & last_index(cell.depth);
        *dx = east < west ? (qb_offset){east, false} : (qb_offset){west, west > 0};
    }
    return status;
}

qb_status qb_cell_parent(qb_cell cell, unsigned depth, qb_cell *parent)
{
    const qb_status status = depth > cell.depth ? QB_BAD_DEPTH : cell_check(cell, QB_MAX_DEPTH);
    if (status == QB_OK)
        *parent = cell_ancestor(cell, depth);
    return status;
}
