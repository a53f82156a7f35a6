/* The 64-bit ids that carry their own depth: PMTiles and Quadbin. */
#include "core/cell.h"

/* A Quadbin is 7 fixed bits, 5 of depth, and 52 that hold the Z-order index padded with ones. */
enum { QUADBIN_HEADER = 0x24, QUADBIN_HEADER_SHIFT = 57, QUADBIN_DEPTH_SHIFT = 52 };

qb_status qb_cell_from_pmtiles(uint64_t id, qb_cell *cell)
{
    if (id >= cells_above(QB_MAX_PMTILES_DEPTH + 1))
        return QB_OUT_OF_RANGE;
    const unsigned depth = bit_length((3 * id + 1) / 2) / 2;
    return qb_cell_from_hilbert(index_of(id - cells_above(depth)), depth, cell);
}

qb_status qb_cell_to_pmtiles(qb_cell cell, uint64_t *id)
{
    qb_index index;
    const qb_status status =
        cell.depth > QB_MAX_PMTILES_DEPTH ? QB_BAD_DEPTH : qb_cell_to_hilbert(cell, &index);
    if (status == QB_OK)
        *id = cells_above(cell.depth) + index.low;
    return status;
}

qb_status qb_cell_from_quadbin(uint64_t id, qb_cell *cell)
{
    const unsigned depth = id >> QUADBIN_DEPTH_SHIFT & 31;
    if (id >> QUADBIN_HEADER_SHIFT != QUADBIN_HEADER)
        return QB_OUT_OF_RANGE;
    if (depth > QB_MAX_QUADBIN_DEPTH)
        return QB_BAD_DEPTH;
    const unsigned padding = QUADBIN_DEPTH_SHIFT - 2 * depth;
    if ((~id & last_index(padding)) != 0)
        return QB_MALFORMED;
    return qb_cell_from_zorder(index_of(id >> padding & last_index(2 * depth)), depth, cell);
}

qb_status qb_cell_to_quadbin(qb_cell cell, uint64_t *id)
{
    const qb_status status = cell_check(cell, QB_MAX_QUADBIN_DEPTH);
    if (status != QB_OK)
        return status;
    const unsigned padding = QUADBIN_DEPTH_SHIFT - 2U * cell.depth;
    *id = (uint64_t)QUADBIN_HEADER << QUADBIN_HEADER_SHIFT |
          (uint64_t)cell.depth << QUADBIN_DEPTH_SHIFT |
          (uint64_t)interleave(cell.row, cell.col) << padding | last_index(padding);
    return QB_OK;
}
