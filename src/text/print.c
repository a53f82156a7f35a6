#include "text/print.h"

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

/* The fewest digits, and of those the nearest, such that digits / 10^places rounds to the double
 * with these bits. Scaled to 17 or 18 digits, the double and the midpoints to its neighbours fit
 * 128 bits exactly. The midpoints are never whole, so their own rounding does not matter. */
static uint64_t shortest_digits(uint64_t bits, unsigned *places)
{
    const uint64_t fraction = bits & last_index(52);
    const int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    const int decimal_exponent = (exponent * 1233 + 16 * 4096) / 4096 - 16;
    *places = (unsigned)(16 - decimal_exponent);

    const uint64_t scale = power_of_five(*places);
    const unsigned shift = (unsigned)(54 - exponent) - *places;
    const uint128 exact = (uint128)((fraction | UINT64_C(1) << 52) << 2) * scale;
    uint64_t below = (uint64_t)((exact - (fraction == 0 ? scale : 2 * scale)) >> shift);
    uint64_t above = (uint64_t)((exact + (uint128)2 * scale) >> shift);
    uint64_t digits = (uint64_t)(exact >> shift);

    const uint128 rest = exact << (128 - shift);
    bool at_least_half = rest >> 127 != 0;
    bool inexact = rest << 1 != 0;
    for (; *places > 0 && above / 10 > below / 10; --*places) {
        inexact = inexact || at_least_half || digits % 5 != 0;
        at_least_half = digits % 10 >= 5;
        digits /= 10;
        below /= 10;
        above /= 10;
    }
    const bool round_up = digits == below || (at_least_half && (inexact || digits % 2 == 1));
    return smaller(digits + round_up, above);
}

char *print_degrees(char *to, double value)
{
    if (value == 0)
        return print_integer(to, 0);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    unsigned places;
    const uint64_t digits = shortest_digits(bits, &places);
    const uint64_t whole = (uint64_t)(value < 0 ? -value : value);
    char *mark = print_offset(to, (qb_offset){whole, value < 0});
    if (places == 0)
        return mark;
    /* A leading 1 keeps the fraction's zeros, and the decimal mark then takes its place. */
    char *end = mark;
    if (places > 18) {
        memset(end, '0', 8);
        end = print_integer(end + places - 18, digits + powers_of_ten[18]);
        mark[places - 18] = '0';
    } else {
        end = print_integer(end, digits - whole * powers_of_ten[places] + powers_of_ten[places]);
    }
    *mark = '.';
    return end;
}
