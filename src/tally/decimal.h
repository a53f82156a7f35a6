/* Decimal numbers as they were written, so that 0.1 + 0.2 is 0.3 in any order.
 *
 * A decimal is one 128-bit integer: its signed digits, above 16 bits that hold its power of ten.
 * Two with the same power, as most in a column have, add and compare as plain integers. */
#ifndef TALLY_DECIMAL_H
#define TALLY_DECIMAL_H

#include "text/parse.h"

#include <assert.h>

__extension__ typedef __int128 int128;

/* A tally's entries are aligned only to a word. */
typedef int128 decimal __attribute__((aligned(8)));

/* The power is stored with a bias, so zeroed memory holds no number. */
#define NO_DECIMAL ((decimal)0)
enum { DECIMAL_TAG_BITS = 16, DECIMAL_BIAS = 1 << 14 };

/* The largest magnitude of a decimal's digits. */
#define DECIMAL_MOST (UINT128_MAX >> (DECIMAL_TAG_BITS + 1))
static_assert(DECIMAL_DIGITS * 3322 / 1000 < 127 - DECIMAL_TAG_BITS, "the digits must fit");

/* The significant digits of a rounded result, and room to print any result. */
enum { ROUNDED_DIGITS = 15, DECIMAL_WIDTH = DECIMAL_DIGITS + 1 };

static inline decimal decimal_of(int128 digits, int exponent)
{
    return (decimal)((uint128)digits << DECIMAL_TAG_BITS | (unsigned)(exponent + DECIMAL_BIAS));
}

static inline decimal decimal_signed(uint128 magnitude, bool negative, int exponent)
{
    return decimal_of(negative ? -(int128)magnitude : (int128)magnitude, exponent);
}

static inline uint16_t decimal_tag(decimal self)
{
    return (uint16_t)self;
}

static inline int decimal_exponent(decimal self)
{
    return decimal_tag(self) - DECIMAL_BIAS;
}

static inline int128 decimal_digits(decimal self)
{
    return self >> DECIMAL_TAG_BITS;
}

static inline uint128 decimal_magnitude(decimal self)
{
    return (uint128)(self < 0 ? -decimal_digits(self) : decimal_digits(self));
}

/* For a power of up to 38. */
uint128 power_of_ten(unsigned power);

/* The same number with a lower power of ten, or NO_DECIMAL if its digits would not fit. */
decimal decimal_rescale(decimal self, int exponent);

bool decimal_is_less_at_any_scale(decimal a, decimal b);

static inline bool decimal_is_less(decimal a, decimal b)
{
    return decimal_tag(a) == decimal_tag(b) ? a < b : decimal_is_less_at_any_scale(a, b);
}

/* The first digits of a number. One that `has_more` has over ROUNDED_DIGITS of them. */
typedef struct {
    uint128 digits;
    int exponent;
    bool negative;
    bool has_more; /* a later digit is not 0 */
} leading_digits;

static inline leading_digits decimal_leading(decimal self)
{
    return (leading_digits){decimal_magnitude(self), decimal_exponent(self), self < 0, false};
}

/* These two make results, which have one form for each value. The first rounds to ROUNDED_DIGITS,
 * with ties to even. The second does too, but keeps a whole number of up to DECIMAL_DIGITS. */
decimal result_rounded(leading_digits number);
decimal result_whole_or_rounded(leading_digits number);

/* Prints a whole result in full, and a rounded one as %.15g would. As text/print.h's functions do,
 * it may write past the end. */
char *print_result(char *to, decimal result);

#endif
