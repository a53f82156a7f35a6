#include "tally/aggregate.h"
#include "tally/total.h"

/* It has its own weight, since a row whose value is missing is left out. */
typedef struct {
    total sum, weight;
} mean;

static void add(const aggregate_rows *rows)
{
    for (size_t row = 0; row < rows->count; row++) {
        mean *self = aggregate_state(rows, row);
        if (rows->values[row] == NO_DECIMAL)
            continue;
        if (rows->weights)
            total_add_product(&self->sum, rows->values[row], rows->weights[row]);
        else
            total_add(&self->sum, rows->values[row]);
        total_add(&self->weight, rows->weights ? rows->weights[row] : decimal_of(1, 0));
    }
}

static void merge(void *state, const void *other)
{
    mean *self = state;
    total_merge(&self->sum, &((const mean *)other)->sum);
    total_merge(&self->weight, &((const mean *)other)->weight);
}

static decimal result(const void *state)
{
    const mean *self = state;
    return total_quotient(&self->sum, &self->weight);
}

static decimal weight(const void *state)
{
    return total_result(&((const mean *)state)->weight);
}

static void end(void *state)
{
    mean *self = state;
    total_free(&self->sum);
    total_free(&self->weight);
}

const aggregate mean_aggregate = {"mean", sizeof(mean), add, merge, result, end, weight};
