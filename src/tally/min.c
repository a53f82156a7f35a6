#include "tally/extreme.h"

static void add(const aggregate_rows *rows)
{
    extreme_add(rows, false);
}

static void merge(void *state, const void *other)
{
    extreme_offer(state, *(const decimal *)other, false);
}

const aggregate min_aggregate = {"min", sizeof(decimal), add, merge, extreme_result, NULL, NULL};
