#include "tally/aggregate.h"
#include "tally/total.h"

/* Weights do not apply, so that an earlier count's sums roll up under its counts. */
static void add(const aggregate_rows *rows)
{
    const aggregate_rows each = *rows;
    for (size_t row = 0; row < each.count; row++)
        total_add(aggregate_state(&each, row), each.values[row]);
}

static void merge(void *state, const void *other)
{
    total_merge(state, other);
}

static decimal result(const void *state)
{
    return total_result(state);
}

static void end(void *state)
{
    total_free(state);
}

const aggregate sum_aggregate = {"sum", sizeof(total), add, merge, result, end, NULL};
