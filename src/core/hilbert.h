/* Going down the tree, the Hilbert curve's frame is swapped (x for y) and flipped (both axes
 * reversed). With each level in its own bit, both states are found for all levels at once. */
#ifndef CORE_HILBERT_H
#define CORE_HILBERT_H

#include "core/bits.h"

/* What a level does to (swapped, flipped): a matrix and a constant, over GF(2). */
typedef struct {
    uint64_t swap_swap, swap_flip, swap_constant;
    uint64_t flip_swap, flip_flip, flip_constant;
} frame_change;

/* Puts before each level's change that of the level `distance` above it. */
static inline __attribute__((always_inline)) frame_change compose_with_above(frame_change f,
                                                                             unsigned distance)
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

/* The row and column whose Z-order index is a cell's Hilbert index. `levels` has a bit for each of
 * the cell's. `deepest` is its depth or more; as a constant it leaves no branch, so that a loop of
 * these becomes vector code. */
static inline __attribute__((always_inline)) qb_cell hilbert_twin(uint64_t row, uint64_t col,
                                                                  uint64_t levels, unsigned deepest)
{
    const uint64_t differ = row ^ col;
    const uint64_t agree = differ ^ levels;
    const uint64_t north = row ^ levels;
    frame_change change = {agree, levels, north, differ, agree, differ & north};
#pragma GCC unroll 6
    for (unsigned step = 0; step < 6; step++)
        if (1U << step < deepest)
            change = compose_with_above(change, 1U << step);
    const uint64_t swapped = change.swap_constant >> 1;
    const uint64_t flipped = change.flip_constant >> 1;
    return (qb_cell){.row = col ^ flipped ^ (swapped & differ), .col = differ};
}

#endif
