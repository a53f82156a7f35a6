/* What min and max share. The state is the value that has won so far. */
#ifndef TALLY_EXTREME_H
#define TALLY_EXTREME_H

#include "tally/aggregate.h"

static inline void extreme_offer(decimal *best, decimal value, bool wants_most)
{
    if (value != NO_DECIMAL &&
        (*best == NO_DECIMAL ||
         (wants_most ? decimal_is_less(*best, value) : decimal_is_less(value, *best))))
        *best = value;
}

static inline void extreme_add(const aggregate_rows *rows, bool wants_most)
{
    const aggregate_rows each = *rows;
    for (size_t row = 0; row < each.count; row++)
        extreme_offer(aggregate_state(&each, row), each.values[row], wants_most);
}

static inline decimal extreme_result(const void *state)
{
    const decimal best = *(const decimal *)state;
    return best == NO_DECIMAL ? NO_DECIMAL : result_whole_or_rounded(decimal_leading(best));
}

#endif
