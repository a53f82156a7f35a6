/* A sum of decimals that never rounds, and so does not depend on the order of its terms.
 *
 * It is a decimal for as long as it fits one, and from then on points to a long_sum. */
#ifndef TALLY_TOTAL_H
#define TALLY_TOTAL_H

#include "tally/decimal.h"

/* A zeroed total has no terms, which is not the same as a sum of 0. It may be moved. */
typedef struct {
    decimal bits;
} total;

void total_add_at_any_scale(total *self, decimal value);

/* Does nothing for NO_DECIMAL. */
static inline void total_add(total *self, decimal value)
{
    int128 sum;
    if (__builtin_expect(decimal_tag(self->bits) != decimal_tag(value) ||
                             __builtin_add_overflow(self->bits, value - decimal_tag(value), &sum),
                         0))
        total_add_at_any_scale(self, value);
    else
        self->bits = sum;
}

void total_add_product(total *self, decimal a, decimal b);
void total_merge(total *self, const total *other);

/* NO_DECIMAL if it has no terms. */
decimal total_result(const total *self);

/* NO_DECIMAL if the divisor, which is not negative, has no terms or is 0. */
decimal total_quotient(const total *self, const total *divisor);

void total_free(total *self);

#endif
