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
    if (status == QB_OK)
        *cell = cell_of_index(index_value(index), depth);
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

/* Z order in more dimensions
 *
 * A coordinate is spread by halving: each step splits every group of its bits in two, and moves the
 * upper half up. At level k the groups have 2^k bits, and start at multiples of axes * 2^k. */

enum { MOST_HALVINGS = 6 };

static qb_status axes_check(size_t axes, unsigned depth)
{
    if (axes < 2 || axes > QB_MAX_AXES)
        return QB_OUT_OF_RANGE;
    return depth > QB_MAX_DEPTH || axes * depth > 128 ? QB_BAD_DEPTH : QB_OK;
}

/* Marks the groups of each level, up to the one that has a single group, which it returns. */
static unsigned find_groups(size_t axes, unsigned depth, uint128 groups[MOST_HALVINGS + 1])
{
    const unsigned top = bit_length(larger(depth, 1) - 1);
    groups[top] = last_index(1U << top);
    for (unsigned level = top; level-- > 0;) {
        const uint128 lower_halves = groups[level + 1] & groups[level + 1] >> (1U << level);
        groups[level] = lower_halves | lower_halves << (axes << level);
    }
    return top;
}

qb_status qb_interleave(const uint64_t *coords, size_t axes, unsigned depth, qb_index *index)
{
    const qb_status status = axes_check(axes, depth);
    if (status != QB_OK)
        return status;
    uint128 groups[MOST_HALVINGS + 1], value = 0;
    const unsigned top = find_groups(axes, depth, groups);
    for (size_t axis = 0; axis < axes; axis++) {
        if (coords[axis] > last_index(depth))
            return QB_OUT_OF_RANGE;
        uint128 bits = coords[axis];
        for (unsigned level = top; level-- > 0;)
            bits = (bits | bits << ((axes - 1) << level)) & groups[level];
        value |= bits << axis;
    }
    *index = index_of(value);
    return QB_OK;
}

qb_status qb_deinterleave(qb_index index, size_t axes, unsigned depth, uint64_t *coords)
{
    const qb_status status = axes_check(axes, depth);
    if (status != QB_OK)
        return status;
    if (axes * depth < 128 && index_value(index) >> axes * depth != 0)
        return QB_OUT_OF_RANGE;
    uint128 groups[MOST_HALVINGS + 1];
    const unsigned top = find_groups(axes, depth, groups);
    for (size_t axis = 0; axis < axes; axis++) {
        uint128 bits = index_value(index) >> axis & groups[0];
        for (unsigned level = 0; level < top; level++)
            bits = (bits | bits >> ((axes - 1) << level)) & groups[level + 1];
        coords[axis] = (uint64_t)bits;
    }
    return QB_OK;
}
