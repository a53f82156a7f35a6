/* Seeded values for property tests, samples and benchmarks. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include "quadbatch.h"

/* Any value is a seed. */
typedef uint64_t random_state;

/* SplitMix64 */
static inline uint64_t random_word(random_state *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

static inline unsigned random_below(random_state *state, size_t limit)
{
    return (unsigned)(random_word(state) % limit);
}

static inline uint64_t random_bits(random_state *state, unsigned count)
{
    return count == 0 ? 0 : random_word(state) >> (64 - count);
}

/* Every length of up to `most` bits is as likely. */
static inline uint64_t random_size(random_state *state, unsigned most)
{
    return random_bits(state, random_below(state, most + 1));
}

static inline double random_between(random_state *state, double least, double most)
{
    return least + (most - least) * ((double)random_bits(state, 53) * 0x1p-53);
}

static inline qb_cell random_cell(random_state *state, unsigned depth)
{
    const uint64_t row = random_bits(state, depth);
    return (qb_cell){row, random_bits(state, depth), (uint8_t)depth};
}

static inline qb_offset random_offset(random_state *state, unsigned bits)
{
    const uint64_t magnitude = random_size(state, bits);
    return (qb_offset){magnitude, magnitude > 0 && random_below(state, 2)};
}

static inline qb_box random_box(random_state *state, unsigned depth)
{
    const qb_cell a = random_cell(state, depth), b = random_cell(state, depth);
    return (qb_box){a.row < b.row ? a.row : b.row, a.col < b.col ? a.col : b.col,
                    a.row < b.row ? b.row : a.row, a.col < b.col ? b.col : a.col, (uint8_t)depth};
}

#define RANDOM_PICK(state, array) ((array)[random_below(state, sizeof(array) / sizeof((array)[0]))])

#endif
