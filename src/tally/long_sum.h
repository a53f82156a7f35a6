/* A sum with any number of digits, for the totals that outgrow a decimal. */
#ifndef TALLY_LONG_SUM_H
#define TALLY_LONG_SUM_H

#include "tally/decimal.h"

/* NULL is 0. It moves as it grows, and is released with free. */
typedef struct long_sum long_sum;

void long_sum_add(long_sum **self, decimal value);
void long_sum_add_product(long_sum **self, decimal a, decimal b);
void long_sum_merge(long_sum **self, const long_sum *other);

/* More than DECIMAL_DIGITS of them, if it has so many. */
leading_digits long_sum_leading(const long_sum *self);

/* False if the divisor is 0. It is not negative. */
bool long_sum_divide(const long_sum *self, const long_sum *divisor, leading_digits *quotient);

#endif
