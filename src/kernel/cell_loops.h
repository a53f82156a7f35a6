/* The loops over cells. Their plain twins are the library's functions.
 *
 * A quadkey's digits are never handled one by one. The high bits of all the digits are the cell's
 * row and the low bits are its column, so the text is read and written as those two "planes".
 *
 * The projection replaces libm's sin and log by series, which run on vectors. Its result is only an
 * estimate, to within PROJECTION_ERROR. Where a cell's edge is that close, the caller asks the
 * twin. */
#ifndef KERNEL_CELL_LOOPS_H
#define KERNEL_CELL_LOOPS_H

#include "core/hilbert.h"
#include "kernel/primitives.h"

/* The compiler maps these to whatever vectors the target has, or to none. */
enum { LANES = 4 };
typedef uint64_t integers __attribute__((vector_size(8 * LANES)));
typedef double reals __attribute__((vector_size(8 * LANES)));

/* In both alphabets a digit's high bit is the row's. Its low bit is the column's in a quadkey; in
 * a quadrant it is set where row and column agree. So this turns either into the other. */
KERNEL_STEP uint64_t swap_low_plane(uint64_t row, uint64_t plane, alphabet digits)
{
    return plane ^ (~row & -(uint64_t)(digits == QUADRANT_DIGITS));
}

KERNEL_LOOP unsigned parse_digits(const span *fields, size_t count, alphabet digits,
                                  cell_columns *cells, uint8_t *forms)
{
    unsigned all_forms = 0;
    for (size_t i = 0; i < count; i++) {
        const span field = fields[i];
        const digit_planes last = read_planes(field.data + field.size, (char)digits);
        uint64_t high = last.high, low = last.low, invalid = last.invalid;
        if (field.size > 32) {
            const digit_planes first = read_planes(field.data + field.size - 32, (char)digits);
            high |= (uint64_t)first.high << 32;
            low |= (uint64_t)first.low << 32;
            invalid |= (uint64_t)first.invalid << 32;
        }
        const uint64_t levels = UINT64_MAX >> (-field.size & 63);
        const bool plain = field.size - 1 < QB_MAX_DEPTH && (invalid & levels) == 0;
        cells->row[i] = high & levels;
        cells->col[i] = swap_low_plane(high, low, digits) & levels;
        cells->depth[i] = (uint8_t)field.size;
        forms[i] = plain ? FORM_PLAIN : FORM_ODD;
        all_forms |= plain ? FORM_PLAIN : FORM_ODD;
    }
    return all_forms;
}

KERNEL_LOOP void print_digits(const cell_columns *cells, size_t count, alphabet digits, char after,
                              char **ends)
{
    for (size_t i = 0; i < count; i++) {
        const unsigned depth = cells->depth[i];
        const uint64_t high = cells->row[i] << (-depth & 63);
        const uint64_t low = swap_low_plane(cells->row[i], cells->col[i], digits) << (-depth & 63);
        char *to = ends[i];
        write_planes(to, (uint32_t)(high >> 32), (uint32_t)(low >> 32), (char)digits);
        if (depth > 32)
            write_planes(to + 32, (uint32_t)high, (uint32_t)low, (char)digits);
        to[depth] = after;
        ends[i] = to + depth + 1;
    }
}

/* Moves bit i of each lane to bit 2i. */
KERNEL_STEP void spread_lanes(integers *spread)
{
    integers bits = *spread;
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    *spread = (bits | bits << 1) & 0x5555555555555555;
}

KERNEL_LOOP bool interleave_cells(const cell_columns *cells, size_t count, uint64_t *indexes)
{
    integers all_bits = {0};
    for (size_t i = 0; i < count; i += LANES) {
        integers rows, cols;
        memcpy(&rows, cells->row + i, sizeof rows);
        memcpy(&cols, cells->col + i, sizeof cols);
        all_bits |= rows | cols;
        spread_lanes(&rows);
        spread_lanes(&cols);
        cols |= rows << 1;
        memcpy(indexes + i, &cols, sizeof cols);
    }
    return (all_bits[0] | all_bits[1] | all_bits[2] | all_bits[3]) >> 32 == 0;
}

/* Where an axis of three has its bits, in groups of 1, 2, 4, 8 and 16, and all together. */
static const uint64_t thirds[] = {0x1249249249249249, 0x10c30c30c30c30c3, 0x100f00f00f00f00f,
                                  0x001f0000ff0000ff, 0x001f00000000ffff, 0x00000000001fffff};

/* Adds an axis to four keys. PDEP would take fewer steps, but is slow on older AMD CPUs. */
KERNEL_STEP void add_third(integers *keys, integers *all_bits, const uint64_t *values, int axis)
{
    integers bits;
    memcpy(&bits, values, sizeof bits);
    *all_bits |= bits;
#pragma GCC unroll 5
    for (int level = 4; level >= 0; level--)
        bits = (bits | bits << (2 << level)) & thirds[level];
    *keys |= bits << axis;
}

KERNEL_LOOP uint64_t interleave_three(const uint64_t *x, const uint64_t *y, const uint64_t *z,
                                      size_t count, uint64_t *keys)
{
    integers all_bits = {0};
    for (size_t i = 0; i < count; i += LANES) {
        integers four = {0};
        add_third(&four, &all_bits, x + i, 0);
        add_third(&four, &all_bits, y + i, 1);
        add_third(&four, &all_bits, z + i, 2);
        memcpy(keys + i, &four, sizeof four);
    }
    return all_bits[0] | all_bits[1] | all_bits[2] | all_bits[3];
}

KERNEL_STEP void load_four_bytes(integers *lanes, const uint8_t *bytes)
{
    const uint64_t word =
        bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    *lanes = (integers){word, word, word, word} >> (integers){0, 8, 16, 24} & 0xff;
}

/* axis_step in core/cell.h, for four rows from `i` on. It sets each lane's top bit in `wrapped` if
 * that row had to wrap. */
KERNEL_STEP void step_four(const uint64_t *from, const integers *last, offset_column by,
                           bool counts_down, size_t i, uint64_t *to, integers *wrapped)
{
    integers position, distance, sign;
    memcpy(&position, from + i, sizeof position);
    memcpy(&distance, by.magnitudes + i, sizeof distance);
    load_four_bytes(&sign, by.forms + i);
    sign = -((sign & FORM_NEGATIVE) ^ (uint64_t)counts_down);
    const integers room = position ^ (*last & ~sign);
    position = (position + ((distance ^ sign) - sign)) & *last;
    memcpy(to + i, &position, sizeof position);
    /* The borrow of room - distance. */
    *wrapped = (~room & distance) | (~(room ^ distance) & (room - distance));
}

KERNEL_LOOP void move_cells(const cell_columns *cells, size_t count, offset_column dx,
                            offset_column dy, const uint64_t *wrap, cell_columns *moved,
                            uint8_t *has_left)
{
    for (size_t i = 0; i < count; i += LANES) {
        integers depth, wraps, past_side, past_end;
        load_four_bytes(&depth, cells->depth + i);
        const integers last = (((integers){1, 1, 1, 1} << (depth & 63)) - 1) | -(depth >> 6);
        step_four(cells->col, &last, dx, false, i, moved->col, &past_side);
        step_four(cells->row, &last, dy, true, i, moved->row, &past_end);
        memcpy(&wraps, wrap + i, sizeof wraps);
        const integers left =
            (past_end | (past_side & ~(wraps << 63))) >> 63 << (integers){0, 8, 16, 24};
        const uint64_t four = word_in_text_order(left[0] | left[1] | left[2] | left[3]);
        memcpy(has_left + i, &four, LANES);
    }
    memcpy(moved->depth, cells->depth, sizeof moved->depth);
}

KERNEL_LOOP void gather_thirds(const uint64_t *keys, size_t count, unsigned axis, uint64_t *values)
{
    for (size_t i = 0; i < count; i += LANES) {
        integers bits;
        memcpy(&bits, keys + i, sizeof bits);
        bits = bits >> axis & thirds[0];
#pragma GCC unroll 5
        for (int level = 0; level < 5; level++)
            bits = (bits | bits >> (2 << level)) & thirds[level + 1];
        memcpy(values + i, &bits, sizeof bits);
    }
}

KERNEL_LOOP void hilbert_as_zorder(const cell_columns *restrict cells, size_t count,
                                   cell_columns *restrict as_zorder)
{
    /* The depths are widened in a loop of their own. With bytes in the main loop, the compiler
     * would take 32 cells at a time and run out of registers. */
    uint64_t levels[BATCH_ROWS];
    for (size_t i = 0; i < count; i++)
        levels[i] = last_index(cells->depth[i]);
    for (size_t i = 0; i < count; i++) {
        const qb_cell twin = hilbert_twin(cells->row[i], cells->col[i], levels[i], QB_MAX_DEPTH);
        as_zorder->row[i] = twin.row;
        as_zorder->col[i] = twin.col;
    }
}

/* Sums terms[k] * x^k for ten terms, in a tree so that few steps wait for one another. */
KERNEL_STEP void sum_series(const double terms[10], reals *x)
{
    const reals x1 = *x, x2 = x1 * x1, x4 = x2 * x2;
    const reals first = terms[0] + terms[1] * x1 + (terms[2] + terms[3] * x1) * x2;
    const reals second = terms[4] + terms[5] * x1 + (terms[6] + terms[7] * x1) * x2;
    *x = first + (second + (terms[8] + terms[9] * x1) * x4) * x4;
}

/* Replaces a latitude by (1 + sin) / (1 - sin), whose logarithm is twice Mercator's y. */
KERNEL_STEP void sine_ratio(reals *value)
{
    static const double terms[10] = {
        1.0,
        -1.0 / 6,
        1.0 / 120,
        -1.0 / 5040,
        1.0 / 362880,
        -1.0 / 39916800,
        1.0 / 6227020800.0,
        -1.0 / 1307674368000.0,
        1.0 / 355687428096000.0,
        -1.0 / 121645100408832000.0,
    };
    const reals angle = *value * (3.14159265358979323846 / 180);
    reals series = angle * angle;
    sum_series(terms, &series);
    *value = (1 + angle * series) / (1 - angle * series);
}

/* Takes out a power of two to leave a number near 1, whose logarithm is a short series. */
KERNEL_STEP void logarithm(reals *value)
{
    static const double terms[10] = {2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,
                                     2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19};
    const uint64_t one = 0x3ff0000000000000, root_half = 0x3fe6a09e667f3bcd;
    const integers exponent = ((integers)*value + (one - root_half)) >> 52;
    const reals near_one = (reals)((integers)*value - (exponent << 52) + one);
    const reals power = (reals)(exponent | 0x4330000000000000) - (0x1p52 + 1023);
    const reals ratio = (near_one - 1) / (near_one + 1);
    reals series = ratio * ratio;
    sum_series(terms, &series);
    *value = power * 0.69314718055994530942 + ratio * series;
}

/* Adding 4 leaves a fraction in the low bits of the double, in units of 2^-50. */
KERNEL_STEP void store_position(uint64_t *to, const reals *fraction)
{
    const integers position = (integers)(*fraction + 4) - 0x4010000000000000;
    memcpy(to, &position, sizeof position);
}

/* Two short loops overlap their iterations better than one long one. */
KERNEL_LOOP void project(const double *lon, const double *lat, size_t count, uint64_t *x,
                         uint64_t *y)
{
    reals value;
    for (size_t i = 0; i < count; i += LANES) {
        memcpy(&value, lon + i, sizeof value);
        value = value * (1.0 / 360) + 0.5;
        store_position(x + i, &value);
        memcpy(&value, lat + i, sizeof value);
        sine_ratio(&value);
        memcpy(y + i, &value, sizeof value);
    }
    for (size_t i = 0; i < count; i += LANES) {
        memcpy(&value, y + i, sizeof value);
        logarithm(&value);
        value = 0.5 - value * (0.25 / 3.14159265358979323846);
        store_position(y + i, &value);
    }
}

#endif
