/* Decimal digits to a double, for the strict parser and the kernels. */
#ifndef TEXT_DECIMAL_H
#define TEXT_DECIMAL_H

#include "core/bits.h"
#include "text/print.h"

/* Rounds digits / 10^places once, for up to 19 places. The quotient has 62 or 63 bits, and its
 * lowest records whether anything was left over. */
static inline double divide_exactly(uint64_t digits, size_t places)
{
    const uint64_t divisor = powers_of_ten[places];
    const int shift = 62 + (int)bit_length(divisor) - (int)bit_length(digits);
    /* The shift is -1 at the least, and a bit that falls off is left over too. */
    const uint128 doubled = (uint128)digits << (shift + 1);
    const uint64_t quotient = (uint64_t)(doubled / 2 / divisor);
    const bool inexact = (uint128)quotient * divisor * 2 != doubled;
    const uint64_t scale_bits = (uint64_t)(1023 - shift) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)(quotient | inexact) * scale;
}

#endif
