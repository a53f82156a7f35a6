/* The Z-order and Hilbert curves. */
#include "core/cell.h"
#include "core/hilbert.h"

static qb_status index_check(qb_index index, unsigned depth)
{
    if (depth > QB_MAX_DEPTH)
        return QB_BAD_DEPTH;
    return index_value(index) > last_curve_index(depth) ? QB_OUT_OF_RANGE : QB_OK;
}

qb_status qb_cell_from_zorder(qb_index index, unsigned depth, qb_cell *cell)
{
    const qb_status status = index_check(index, depth);
    const uint128 value = index_value(index);
    if (status == QB_OK)
        *cell = (qb_cell){odd_bits(value), even_bits(value), (uint8_t)depth};
    return status;
}

qb_status qb_cell_to_zorder(qb_cell cell, qb_index *index)
{
    const qb_status status = cell_check(cell, QB_MAX_DEPTH);
    if (status == QB_OK)
        *index = index_of(interleave(cell.row, cell.col));
    return status;
}

qb_status qb_cell_from_hilbert(qb_index index, unsigned depth, qb_cell *cell)
{
    const qb_status status = index_check(index, depth);
    if (status != QB_OK)
        return status;
    const uint64_t high = odd_bits(index_value(index));
    const uint64_t low = even_bits(index_value(index));
    /* The digits 0 and 3 swap the frame below them, and 3 also flips it. */
    const uint64_t swapped = parity_from_top(~(high ^ low) & last_index(depth)) >> 1;
    const uint64_t flipped = parity_from_top(high & low) >> 1;
    const uint64_t col = high ^ flipped ^ (swapped & low);
    *cell = (qb_cell){col ^ low, col, (uint8_t)depth};
    return QB_OK;
}

qb_status qb_cell_to_hilbert(qb_cell cell, qb_index *index)
{
    const qb_status status = cell_check(cell, QB_MAX_DEPTH);
    if (status == QB_OK) {
        const qb_cell twin = hilbert_twin(cell.row, cell.col, last_index(cell.depth), cell.depth);
        *index = index_of(interleave(twin.row, twin.col));
    }
    return status;
}
