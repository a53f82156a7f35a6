#include "tally/total.h"

#include "text/memory.h"

#include <float.h>
#include <stdlib.h>

/* A long_sum has any number of digits, for the totals that outgrow a decimal. NULL is 0. It moves
 * as it grows, and is released with free.
 *
 * It is a run of limbs of nine decimal digits, from its lowest, and spans only the places that its
 * terms have used. Each limb has its own sign, so adding never needs to compare or borrow. The
 * signs are reconciled once, when the sum is spelt out as digits. */

enum { LIMB_DIGITS = 9, LIMB = 1000000000 };

/* A decimal's digits, and up to eight more places to bring it to a limb's edge. */
enum { DECIMAL_LIMBS = (DECIMAL_DIGITS + 1 + 2 * (LIMB_DIGITS - 1)) / LIMB_DIGITS };

/* The places that 2^64 products of two decimals can span, with the unused limbs at each end. */
enum {
    MOST_LIMBS =
        (2 * (DBL_MAX_10_EXP + 1 - DECIMAL_LEAST_PLACE + DECIMAL_DIGITS) + 20) / LIMB_DIGITS +
        2 * DECIMAL_LIMBS + 4,
    MOST_DIGITS = MOST_LIMBS * LIMB_DIGITS
};

typedef struct {
    int first; /* limbs[0] counts units of LIMB^first */
    int count;
    int32_t limbs[];
} long_sum;

static void make_room(long_sum **self, int first, int end)
{
    long_sum *old = *self;
    if (old && first >= old->first && end <= old->first + old->count)
        return;
    if (old) {
        first = first < old->first ? first : old->first;
        end = end > old->first + old->count ? end : old->first + old->count;
    }
    *self = allocate(1, sizeof **self + (size_t)(end - first) * sizeof *old->limbs);
    (*self)->first = first;
    (*self)->count = end - first;
    if (old)
        memcpy((*self)->limbs + (old->first - first), old->limbs,
               (size_t)old->count * sizeof *old->limbs);
    free(old);
}

/* The terms may be far larger than a limb. */
static void add_limbs(long_sum **self, const int64_t *terms, int count, int first)
{
    while (count > 0 && terms[count - 1] == 0)
        count--;
    if (count == 0)
        return;
    make_room(self, first, first + count);
    int64_t carry = 0;
    for (int i = 0; i < count || carry != 0; i++) {
        if (i >= count)
            make_room(self, first, first + i + 1);
        int32_t *limb = &(*self)->limbs[first - (*self)->first + i];
        carry += *limb + (i < count ? terms[i] : 0);
        *limb = (int32_t)(carry % LIMB);
        carry /= LIMB;
    }
}

/* Returns the place of the first limb. */
static int split_into_limbs(decimal value, int64_t limbs[DECIMAL_LIMBS])
{
    const int exponent = decimal_exponent(value);
    const int lead = (exponent % LIMB_DIGITS + LIMB_DIGITS) % LIMB_DIGITS;
    const uint64_t two_limbs = (uint64_t)LIMB * LIMB,
                   scale = (uint64_t)power_of_ten((unsigned)lead);
    const uint128 magnitude = decimal_magnitude(value);
    const uint64_t high = magnitude < two_limbs ? 0 : (uint64_t)(magnitude / two_limbs);
    const uint64_t low = (uint64_t)magnitude - high * two_limbs;
    const uint64_t parts[DECIMAL_LIMBS] = {low % LIMB, low / LIMB, high % LIMB, high / LIMB};
    uint64_t carry = 0;
    for (size_t i = 0; i < DECIMAL_LIMBS; i++, carry /= LIMB) {
        carry += parts[i] * scale;
        limbs[i] = (value < 0 ? -1 : 1) * (int64_t)(carry % LIMB);
    }
    return (exponent - lead) / LIMB_DIGITS;
}

static void long_sum_add(long_sum **self, decimal value)
{
    int64_t limbs[DECIMAL_LIMBS];
    const int first = split_into_limbs(value, limbs);
    add_limbs(self, limbs, DECIMAL_LIMBS, first);
}

static void long_sum_add_product(long_sum **self, decimal a, decimal b)
{
    static_assert(DECIMAL_LIMBS + 1 < INT64_MAX / LIMB / LIMB, "a column of products must fit");
    int64_t left[DECIMAL_LIMBS], right[DECIMAL_LIMBS], product[2 * DECIMAL_LIMBS] = {0};
    const int first = split_into_limbs(a, left) + split_into_limbs(b, right);
    for (size_t i = 0; i < DECIMAL_LIMBS; i++)
        for (size_t k = 0; k < DECIMAL_LIMBS; k++)
            product[i + k] += left[i] * right[k];
    add_limbs(self, product, 2 * DECIMAL_LIMBS, first);
}

static void long_sum_merge(long_sum **self, const long_sum *other)
{
    if (!other)
        return;
    int64_t limbs[MOST_LIMBS];
    for (int i = 0; i < other->count; i++)
        limbs[i] = other->limbs[i];
    add_limbs(self, limbs, other->count, other->first);
}

/* The magnitude, a digit a byte from the lowest, with no leading zeros. */
typedef struct {
    uint8_t digits[MOST_DIGITS];
    int count, exponent;
    bool negative;
} spelt_sum;

static void spell(const long_sum *self, spelt_sum *out)
{
    int limbs = self ? self->count : 0;
    while (limbs > 0 && self->limbs[limbs - 1] == 0)
        limbs--;
    /* The highest limb outweighs all the others. */
    out->negative = limbs > 0 && self->limbs[limbs - 1] < 0;
    out->exponent = limbs > 0 ? self->first * LIMB_DIGITS : 0;
    out->count = 0;
    for (int i = 0, borrow = 0; i < limbs; i++) {
        int32_t limb = (out->negative ? -self->limbs[i] : self->limbs[i]) - borrow;
        borrow = limb < 0;
        limb += borrow * LIMB;
        for (int place = 0; place < LIMB_DIGITS; place++, limb /= 10)
            out->digits[out->count++] = (uint8_t)(limb % 10);
    }
    while (out->count > 0 && out->digits[out->count - 1] == 0)
        out->count--;
}

static bool has_any(const uint8_t *digits, int count)
{
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= digits[i] != 0;
    return found;
}

/* The first DECIMAL_DIGITS + 1 digits, or all of them if there are fewer. */
static leading_digits long_sum_leading(const long_sum *self)
{
    spelt_sum sum;
    spell(self, &sum);
    const int dropped = sum.count > DECIMAL_DIGITS ? sum.count - DECIMAL_DIGITS - 1 : 0;
    leading_digits out = {0, sum.exponent + dropped, sum.negative, has_any(sum.digits, dropped)};
    for (int i = sum.count - 1; i >= dropped; i--)
        out.digits = out.digits * 10 + sum.digits[i];
    return out;
}

/* The remainder has one digit more than the divisor. Returns false if it is the smaller. */
static bool subtract(uint8_t *remainder, const spelt_sum *divisor)
{
    int top = divisor->count - 1;
    while (top > 0 && remainder[top] == divisor->digits[top])
        top--;
    if (remainder[divisor->count] == 0 && remainder[top] < divisor->digits[top])
        return false;
    int borrow = 0;
    for (int i = 0; i < divisor->count; i++) {
        const int digit = remainder[i] - divisor->digits[i] - borrow;
        borrow = digit < 0;
        remainder[i] = (uint8_t)(digit + 10 * borrow);
    }
    remainder[divisor->count] -= (uint8_t)borrow;
    return true;
}

/* Long division, as on paper, until there is a digit to round by. The divisor is not negative.
 * Returns false if it is 0. */
static bool long_sum_divide(const long_sum *self, const long_sum *divisor, leading_digits *quotient)
{
    spelt_sum above, below;
    spell(self, &above);
    spell(divisor, &below);
    *quotient = (leading_digits){.negative = above.negative};
    if (below.count == 0 || above.count == 0)
        return below.count > 0;
    uint8_t remainder[MOST_DIGITS + 1] = {0};
    int unused = above.count;
    while (quotient->digits < power_of_ten(ROUNDED_DIGITS)) {
        memmove(remainder + 1, remainder, (size_t)below.count);
        remainder[0] = --unused >= 0 ? above.digits[unused] : 0;
        quotient->digits *= 10;
        while (subtract(remainder, &below))
            quotient->digits++;
    }
    quotient->exponent = above.exponent + unused - below.exponent;
    quotient->has_more = has_any(remainder, below.count) || has_any(above.digits, unused);
    return true;
}

/* A total with this tag, which no decimal has, holds a pointer to a long_sum in its upper half. */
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

/* The total as a long_sum. The caller adds to that, and hands it to set_long_part. */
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
