/* The aggregates min and max. The state is the value that has won so far. */
#include "tally/aggregate.h"

static inline void offer(decimal *best, decimal value, bool wants_most)
{
    /* Most values have the best one's power of ten, and do not beat it. */
    if (__builtin_expect((decimal_tag(value) == decimal_tag(*best)) &
                             (wants_most ? value <= *best : value >= *best),
                         1))
        return;
    if (value != NO_DECIMAL &&
        (*best == NO_DECIMAL ||
         (wants_most ? decimal_is_less(*best, value) : decimal_is_less(value, *best))))
        *best = value;
}

static void add_least(const aggregate_rows *rows)
{
    const aggregate_rows each = *rows;
    for (size_t row = 0; row < each.count; row++)
        offer(aggregate_state(&each, row), each.values[row], false);
}

static void add_most(const aggregate_rows *rows)
{
    const aggregate_rows each = *rows;
    for (size_t row = 0; row < each.count; row++)
        offer(aggregate_state(&each, row), each.values[row], true);
}

static void merge_least(void *state, const void *other)
{
    offer(state, *(const decimal *)other, false);
}

static void merge_most(void *state, const void *other)
{
    offer(state, *(const decimal *)other, true);
}

static decimal result(const void *state)
{
    const decimal best = *(const decimal *)state;
    return best == NO_DECIMAL ? NO_DECIMAL : result_whole_or_rounded(decimal_leading(best));
}

const aggregate min_aggregate = {"min", sizeof(decimal), add_least, merge_least, .result = result};
const aggregate max_aggregate = {"max", sizeof(decimal), add_most, merge_most, .result = result};
