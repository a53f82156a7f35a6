/* Numbers are printed eight digits at a time, each eight as one word (see eight_digits).
 *
 * Degrees need the fewest digits that read back as the same double. Any decimal between the
 * midpoints to the double's two neighbours does. Degrees have so narrow a range that those
 * midpoints can be scaled to whole numbers exactly, in 128 bits, with no table of powers. */
#include "text/print.h"

#include <math.h>

const uint64_t powers_of_ten[20] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

static char *print_sixteen(char *to, uint64_t value)
{
    return print_eight(print_eight(to, value / 100000000), value % 100000000);
}

char *print_index(char *to, uint128 value)
{
    const uint64_t group = powers_of_ten[16];
    if (value <= UINT64_MAX)
        return print_integer(to, (uint64_t)value);
    const uint128 upper = value / group;
    if (upper <= UINT64_MAX) {
        to = print_integer(to, (uint64_t)upper);
    } else {
        const uint64_t top = (uint64_t)(upper / group);
        to = print_sixteen(print_integer(to, top), (uint64_t)upper - top * group);
    }
    return print_sixteen(to, (uint64_t)value - (uint64_t)upper * group);
}

char *print_offset(char *to, qb_offset offset)
{
    *to = '-';
    return print_integer(to + offset.negative, offset.magnitude);
}

phrase index_phrase(uint128 value)
{
    phrase result;
    *print_index(result.text, value) = '\0';
    return result;
}

static uint64_t power_of_five(unsigned exponent)
{
    const unsigned half = exponent / 2;
    return (powers_of_ten[half] >> half) * (powers_of_ten[exponent - half] >> (exponent - half));
}

/* Returns digits such that digits / 10^places reads back as the double with these bits. Once their
 * final zeros are cut, no fewer would do. `places` is chosen to put the two midpoints 1 to 10
 * apart. So there is a whole number between them, and at most one multiple of ten, which is
 * shorter and is preferred. The midpoints are never whole, so there are no ties with them. */
static uint64_t shortest_digits(uint64_t bits, unsigned *places)
{
    const uint64_t fraction = bits & last_index(52);
    const unsigned binary_places = 1075 - (unsigned)(bits >> 52 & 0x7ff);
    /* A power of two has a nearer neighbour below, so its midpoints are only 3/4 as far apart. */
    const unsigned log10_of_4_thirds = 131008;
    *places =
        ((binary_places * LOG10_OF_2 + (fraction == 0 ? log10_of_4_thirds : 0)) >> LOG10_SHIFT) + 1;

    const uint64_t scale = power_of_five(*places);
    const unsigned shift = (binary_places + 2 - *places) & 63;
    const uint128 exact = (uint128)((fraction | UINT64_C(1) << 52) << 2) * scale;
    const uint64_t below = (uint64_t)((exact - (fraction == 0 ? scale : 2 * scale)) >> shift);
    const uint64_t above = (uint64_t)((exact + (uint128)2 * scale) >> shift);
    const uint64_t half_to_even = last_index(shift) / 2 + ((uint64_t)exact >> shift & 1);
    const uint64_t nearest = larger((uint64_t)((exact + half_to_even) >> shift), below + 1);
    const uint64_t round = above / 10 * 10;
    return nearest + ((round - nearest) & -(uint64_t)(round > below));
}

/* How many zeros a word of digits ends with. They must not all be zero. */
static unsigned final_zeros(uint64_t digits)
{
    return (unsigned)__builtin_clzll(digits) / 8;
}

/* The fraction has 8 to 24 places. It is written from its first zeros to its last eight digits,
 * each part over the one before, so that no branch depends on its length. */
char *print_degrees(char *to, double value)
{
    if (value == 0)
        return print_integer(to, 0);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    unsigned places;
    const uint64_t digits = shortest_digits(bits, &places), group = powers_of_ten[8];
    const uint64_t middle = eight_digits(digits / group % group),
                   last = eight_digits(digits % group);
    *to = '-';
    char *point = print_significant(to + (bits >> 63), eight_digits((uint64_t)(int)fabs(value)));
    const size_t lead = larger(places, 16) - 16, cut = 16 - smaller(places, 16);
    store_word(point + 1, EACH_BYTE('0'));
    point[lead] = (char)('0' + digits / group / group);
    store_word(point + 1 + lead, (middle | EACH_BYTE('0')) >> 8 * cut);
    store_word(point + 1 + places - 8, last | EACH_BYTE('0'));
    *point = '.';
    const unsigned zeros = last ? final_zeros(last) : middle ? 8 + final_zeros(middle) : 16;
    return zeros < places ? point + 1 + places - zeros : point;
}
