#include "tally/total.h"

#include "tally/long_sum.h"

#include <stdlib.h>

/* No decimal has this power of ten. The pointer is in the upper half. */
enum { LONG_TAG = 1 };

static bool is_long(const total *self)
{
    return decimal_tag(self->bits) == LONG_TAG;
}

static long_sum *long_part(const total *self)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a cell's total is to take 16 bytes
    return (long_sum *)(uintptr_t)((uint128)self->bits >> 64);
}

static void set_long_part(total *self, long_sum *sum)
{
    self->bits = (decimal)((uint128)(uintptr_t)sum << 64 | LONG_TAG);
}

static void add_to_long(long_sum **sum, const total *terms)
{
    if (is_long(terms))
        long_sum_merge(sum, long_part(terms));
    else if (terms->bits != NO_DECIMAL)
        long_sum_add(sum, terms->bits);
}

/* The caller adds to it, and hands it to set_long_part. */
static long_sum *lengthen(const total *self)
{
    long_sum *sum = is_long(self) ? long_part(self) : NULL;
    if (!is_long(self))
        add_to_long(&sum, self);
    return sum;
}

/* NO_DECIMAL if it does not fit. */
static decimal add_decimals(decimal a, decimal b)
{
    const decimal finer = decimal_tag(a) < decimal_tag(b) ? a : b;
    const decimal scaled =
        decimal_rescale(decimal_tag(a) < decimal_tag(b) ? b : a, decimal_exponent(finer));
    int128 sum;
    return scaled == NO_DECIMAL || __builtin_add_overflow(finer, scaled - decimal_tag(scaled), &sum)
               ? NO_DECIMAL
               : sum;
}

void total_add_at_any_scale(total *self, decimal value)
{
    if (value == NO_DECIMAL)
        return;
    const decimal sum = self->bits == NO_DECIMAL ? value
                        : is_long(self)          ? NO_DECIMAL
                                                 : add_decimals(self->bits, value);
    if (sum != NO_DECIMAL) {
        self->bits = sum;
        return;
    }
    long_sum *longer = lengthen(self);
    long_sum_add(&longer, value);
    set_long_part(self, longer);
}

void total_add_product(total *self, decimal a, decimal b)
{
    uint128 product;
    if (!__builtin_mul_overflow(decimal_magnitude(a), decimal_magnitude(b), &product) &&
        product <= DECIMAL_MOST) {
        total_add(self, decimal_signed(product, (a < 0) != (b < 0),
                                       decimal_exponent(a) + decimal_exponent(b)));
        return;
    }
    long_sum *longer = lengthen(self);
    long_sum_add_product(&longer, a, b);
    set_long_part(self, longer);
}

void total_merge(total *self, const total *other)
{
    if (!is_long(other)) {
        total_add(self, other->bits);
        return;
    }
    long_sum *longer = lengthen(self);
    add_to_long(&longer, other);
    set_long_part(self, longer);
}

decimal total_result(const total *self)
{
    if (self->bits == NO_DECIMAL)
        return NO_DECIMAL;
    return result_whole_or_rounded(is_long(self) ? long_sum_leading(long_part(self))
                                                 : decimal_leading(self->bits));
}

/* The fast twin of long_sum_divide, for a divisor of one word. One step gives 19 more digits. */
static leading_digits divide_by_word(decimal above, decimal below)
{
    const uint64_t divisor = (uint64_t)decimal_magnitude(below);
    leading_digits out = decimal_leading(above);
    uint128 rest = out.digits % divisor;
    out.digits /= divisor;
    out.exponent -= decimal_exponent(below);
    for (const unsigned step = 19; rest != 0 && out.digits < power_of_ten(ROUNDED_DIGITS);) {
        rest *= power_of_ten(step);
        out.digits = out.digits * power_of_ten(step) + rest / divisor;
        out.exponent -= (int)step;
        rest %= divisor;
    }
    out.has_more = rest != 0;
    return out;
}

decimal total_quotient(const total *self, const total *divisor)
{
    if (!is_long(self) && !is_long(divisor) && decimal_magnitude(divisor->bits) <= UINT64_MAX)
        return decimal_magnitude(divisor->bits) == 0
                   ? NO_DECIMAL
                   : result_rounded(divide_by_word(self->bits, divisor->bits));
    long_sum *above = NULL, *below = NULL;
    add_to_long(&above, self);
    add_to_long(&below, divisor);
    leading_digits quotient;
    const bool has_one = long_sum_divide(above, below, &quotient);
    free(above);
    free(below);
    return has_one ? result_rounded(quotient) : NO_DECIMAL;
}

void total_free(total *self)
{
    if (is_long(self))
        free(long_part(self));
}
