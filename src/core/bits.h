/* The bit arithmetic that the library and the batch loops share. */
#ifndef CORE_BITS_H
#define CORE_BITS_H

#include "quadbatch.h"

__extension__ typedef unsigned __int128 uint128;

#define UINT128_MAX (~(uint128)0)

/* 2^depth - 1, the last row or column. Depth 64 is valid, but C does not define a shift by 64, so
 * this and the next two allow for it. */
static inline uint64_t last_index(unsigned depth)
{
    return ((UINT64_C(1) << (depth & 63)) - 1) | -(uint64_t)(depth >> 6);
}

static inline uint64_t shift_up(uint64_t value, unsigned bits)
{
    return bits >= 64 ? 0 : value << bits;
}

static inline uint64_t shift_down(uint64_t value, unsigned bits)
{
    return bits >= 64 ? 0 : value >> bits;
}

static inline unsigned bit_length(uint64_t value)
{
    return value == 0 ? 0 : 64 - (unsigned)__builtin_clzll(value);
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t add_saturating(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* The area of a rectangle, given each side less one so that a side of 2^64 fits. */
static inline uint64_t area_saturating(uint64_t last_row, uint64_t last_col)
{
    const uint128 area_less_one = (uint128)last_row * last_col + last_row + last_col;
    return area_less_one >= UINT64_MAX ? UINT64_MAX : (uint64_t)area_less_one + 1;
}

/* Each bit becomes the parity of itself and all the bits above it. */
static inline uint64_t parity_from_top(uint64_t bits)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits >> shift;
    return bits;
}

/* Moves bit i to bit 2i. */
static inline uint64_t spread_bits(uint32_t half)
{
    uint64_t bits = half;
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

/* Moves bit 2i to bit i. */
static inline uint64_t gather_bits(uint64_t bits)
{
    bits &= 0x5555555555555555;
    bits = (bits | bits >> 1) & 0x3333333333333333;
    bits = (bits | bits >> 2) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits >> 4) & 0x00ff00ff00ff00ff;
    bits = (bits | bits >> 8) & 0x0000ffff0000ffff;
    return (bits | bits >> 16) & 0x00000000ffffffff;
}

/* Puts the bits of two numbers in the odd and the even places of one. */
static inline uint128 interleave(uint64_t odd, uint64_t even)
{
    const uint64_t low = spread_bits((uint32_t)odd) << 1 | spread_bits((uint32_t)even);
    if ((odd | even) >> 32 == 0)
        return low;
    const uint64_t high =
        spread_bits((uint32_t)(odd >> 32)) << 1 | spread_bits((uint32_t)(even >> 32));
    return (uint128)high << 64 | low;
}

static inline uint64_t even_bits(uint128 value)
{
    const uint64_t high = (uint64_t)(value >> 64);
    return (high == 0 ? 0 : gather_bits(high) << 32) | gather_bits((uint64_t)value);
}

static inline uint64_t odd_bits(uint128 value)
{
    return even_bits(value >> 1);
}

/* The last Z-order or Hilbert index at a depth. */
static inline uint128 last_curve_index(unsigned depth)
{
    return depth == 0 ? 0 : UINT128_MAX >> (128 - 2 * depth);
}

/* (4^depth - 1) / 3, the number of cells at lesser depths, for a depth of up to 32. */
static inline uint64_t cells_above(unsigned depth)
{
    return last_index(2 * depth) & 0x5555555555555555;
}

static inline uint128 index_value(qb_index index)
{
    return (uint128)index.high << 64 | index.low;
}

static inline qb_index index_of(uint128 value)
{
    return (qb_index){.high = (uint64_t)(value >> 64), .low = (uint64_t)value};
}

#endif
