/* The Z-order and Hilbert curves.
 *
 * Going down the tree, the Hilbert curve's frame is swapped (x for y) and flipped (both axes
 * reversed). With each level in its own bit, both states are found for all levels at once. */
#include "core/cell.h"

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

/* What a level does to (swapped, flipped): a matrix and a constant, over GF(2). */
typedef struct {
    uint64_t swap_swap, swap_flip, swap_constant;
    uint64_t flip_swap, flip_flip, flip_constant;
} frame_change;

/* Puts before each level's change that of the level `distance` above it. */
static frame_change compose_with_above(frame_change f, unsigned distance)
{
    const frame_change g = {f.swap_swap >> distance,     f.swap_flip >> distance,
                            f.swap_constant >> distance, f.flip_swap >> distance,
                            f.flip_flip >> distance,     f.flip_constant >> distance};
    return (frame_change){
        (f.swap_swap & g.swap_swap) ^ (f.swap_flip & g.flip_swap),
        (f.swap_swap & g.swap_flip) ^ (f.swap_flip & g.flip_flip),
        (f.swap_swap & g.swap_constant) ^ (f.swap_flip & g.flip_constant) ^ f.swap_constant,
        (f.flip_swap & g.swap_swap) ^ (f.flip_flip & g.flip_swap),
        (f.flip_swap & g.swap_flip) ^ (f.flip_flip & g.flip_flip),
        (f.flip_swap & g.swap_constant) ^ (f.flip_flip & g.flip_constant) ^ f.flip_constant,
    };
}

qb_status qb_cell_to_hilbert(qb_cell cell, qb_index *index)
{
    const qb_status status = cell_check(cell, QB_MAX_DEPTH);
    if (status != QB_OK)
        return status;
    const uint64_t levels = last_index(cell.depth);
    const uint64_t differ = cell.row ^ cell.col;
    const uint64_t agree = differ ^ levels;
    const uint64_t north = cell.row ^ levels;
    frame_change change = {agree, levels, north, differ, agree, differ & north};
    for (unsigned distance = 1; distance < cell.depth; distance *= 2)
        change = compose_with_above(change, distance);
    const uint64_t swapped = change.swap_constant >> 1;
    const uint64_t flipped = change.flip_constant >> 1;
    *index = index_of(interleave(cell.col ^ flipped ^ (swapped & differ), differ));
    return QB_OK;
}
