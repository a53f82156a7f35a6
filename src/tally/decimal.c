#include "tally/decimal.h"

#include "text/print.h"

#include <stdlib.h>

enum { WORD_POWER = 19, MOST_POWER = 2 * WORD_POWER };

uint128 power_of_ten(unsigned power)
{
    return power <= WORD_POWER
               ? powers_of_ten[power]
               : (uint128)powers_of_ten[WORD_POWER] * powers_of_ten[power - WORD_POWER];
}

static int digit_count(uint128 value)
{
    const uint64_t high = (uint64_t)(value >> 64);
    const unsigned bits = high ? 64 + bit_length(high) : bit_length((uint64_t)value);
    const unsigned fewest = bits * LOG10_OF_2 >> LOG10_SHIFT;
    return (int)fewest + (value >= power_of_ten(fewest));
}

decimal decimal_rescale(decimal self, int exponent)
{
    const unsigned places = (unsigned)(decimal_exponent(self) - exponent);
    uint128 scaled = decimal_magnitude(self);
    if (scaled != 0 &&
        (places > MOST_POWER || __builtin_mul_overflow(scaled, power_of_ten(places), &scaled) ||
         scaled > DECIMAL_MOST))
        return NO_DECIMAL;
    return decimal_signed(scaled, self < 0, exponent);
}

/* If one cannot be brought to the other's power of ten, it is the further from 0, so its sign
 * decides. */
bool decimal_is_less_at_any_scale(decimal a, decimal b)
{
    if (decimal_tag(a) > decimal_tag(b)) {
        const decimal scaled = decimal_rescale(a, decimal_exponent(b));
        return scaled == NO_DECIMAL ? a < 0 : scaled < b;
    }
    const decimal scaled = decimal_rescale(b, decimal_exponent(a));
    return scaled == NO_DECIMAL ? b > 0 : a < scaled;
}

decimal result_rounded(leading_digits number)
{
    const int surplus = digit_count(number.digits) - ROUNDED_DIGITS;
    uint64_t kept = (uint64_t)number.digits;
    if (surplus > 0) {
        const uint128 unit = power_of_ten((unsigned)surplus);
        kept = (uint64_t)(number.digits / unit);
        const uint128 rest = number.digits - kept * unit;
        kept += rest > unit / 2 || (rest == unit / 2 && (number.has_more || kept % 2 == 1));
        number.exponent += surplus;
    }
    if (kept == 0)
        return decimal_of(0, 0);
    for (; kept % 10 == 0; kept /= 10)
        number.exponent++;
    const decimal rounded = decimal_signed(kept, number.negative, number.exponent);
    const bool is_whole =
        number.exponent > 0 && digit_count(kept) + number.exponent <= ROUNDED_DIGITS;
    return is_whole ? decimal_rescale(rounded, 0) : rounded;
}

decimal result_whole_or_rounded(leading_digits number)
{
    const int places = -number.exponent;
    if (number.has_more || places > MOST_POWER ||
        digit_count(number.digits) - places > DECIMAL_DIGITS)
        return result_rounded(number);
    if (places <= 0)
        return decimal_signed(number.digits * power_of_ten((unsigned)-places), number.negative, 0);
    const uint128 unit = power_of_ten((unsigned)places), whole = number.digits / unit;
    return whole * unit == number.digits ? decimal_signed(whole, number.negative, 0)
                                         : result_rounded(number);
}

/* Puts a point after the first few of the digits that were printed at `to`. */
static char *insert_point(char *to, size_t before, size_t count)
{
    memmove(to + before + 1, to + before, count - before);
    to[before] = '.';
    return to + count + (before < count);
}

char *print_result(char *to, decimal result)
{
    *to = '-';
    to += result < 0;
    const int exponent = decimal_exponent(result);
    if (exponent == 0)
        return print_index(to, decimal_magnitude(result));
    const uint64_t digits = (uint64_t)decimal_magnitude(result);
    const int count = digit_count(digits), top_place = count - 1 + exponent;
    if (top_place < 0 && top_place >= -4) {
        memcpy(to, "0.000", sizeof "0.000");
        return print_integer(to + 1 - top_place, digits);
    }
    print_integer(to, digits);
    if (top_place >= 0 && top_place < ROUNDED_DIGITS)
        return insert_point(to, (size_t)top_place + 1, (size_t)count);
    to = insert_point(to, 1, (size_t)count);
    *to++ = 'e';
    *to++ = top_place < 0 ? '-' : '+';
    *to = '0';
    return print_integer(to + (abs(top_place) < 10), (uint64_t)abs(top_place));
}
