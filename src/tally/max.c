#include "tally/extreme.h"

static void add(const aggregate_rows *rows)
{
    extreme_add(rows, true);
}

static void merge(void *state, const void *other)
{
    extreme_offer(state, *(const decimal *)other, true);
}

const aggregate max_aggregate = {"max", sizeof(decimal), add, merge, extreme_result, NULL, NULL};
