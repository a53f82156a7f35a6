/* A cell's descendants and neighbours. */
#include "core/cell.h"

qb_status qb_children_begin(qb_children *children, qb_cell cell, unsigned depth)
{
    const qb_status status = depth > QB_MAX_DEPTH ? QB_BAD_DEPTH : cell_check(cell, depth);
    if (status != QB_OK)
        return status;
    const unsigned levels = depth - cell.depth;
    *children = (qb_children){
        .total = area_saturating(last_index(levels), last_index(levels)),
        .next = {shift_up(cell.row, levels), shift_up(cell.col, levels), (uint8_t)depth},
        .varying_bits = last_index(levels),
    };
    return QB_OK;
}

bool qb_children_next(qb_children *children, qb_cell *child)
{
    if (children->done)
        return false;
    const uint64_t row = children->next.row, col = children->next.col;
    *child = (qb_cell){row, col, children->next.depth};
    /* Adds one to the Z-order index: the carry stops at the lowest level that is not SE. */
    const uint64_t stop = ~(row & col) & ((row & col) + 1) & children->varying_bits;
    children->done = stop == 0;
    children->next.row = (row | (col & stop)) & ~(stop - 1);
    children->next.col = (col ^ stop) & ~(stop - 1);
    return true;
}

qb_status qb_neighbors_begin(qb_neighbors *neighbors, qb_cell cell, uint64_t radius, bool wrap)
{
    const qb_status status = cell_check(cell, QB_MAX_DEPTH);
    if (status != QB_OK)
        return status;
    const uint64_t last = last_index(cell.depth);
    const uint64_t west = smaller(radius, wrap ? last - last / 2 : cell.col);
    const uint64_t east = smaller(radius, wrap ? last / 2 : last - cell.col);
    const uint64_t north = smaller(radius, cell.row);
    const uint64_t south = smaller(radius, last - cell.row);
    const uint64_t area = area_saturating(north + south, west + east);
    *neighbors = (qb_neighbors){.total = area == UINT64_MAX ? area : area - 1,
                                .centre = cell,
                                .west = west,
                                .last_step = west + east,
                                .last_row = cell.row + south,
                                .row = cell.row - north};
    return QB_OK;
}

bool qb_neighbors_next(qb_neighbors *neighbors, qb_cell *neighbor, qb_offset *dx, qb_offset *dy)
{
    const qb_cell centre = neighbors->centre;
    while (!neighbors->done) {
        const uint64_t row = neighbors->row;
        const uint64_t step = neighbors->step++;
        if (step == neighbors->last_step) {
            neighbors->step = 0;
            neighbors->done = neighbors->row++ == neighbors->last_row;
        }
        if (row == centre.row && step == neighbors->west)
            continue;
        const uint64_t col = (centre.col - neighbors->west + step) & last_index(centre.depth);
        *neighbor = (qb_cell){row, col, centre.depth};
        *dx = offset_difference(step, neighbors->west);
        *dy = offset_difference(centre.row, row);
        return true;
    }
    return false;
}
