#include "region/edge.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>
#include <string.h>

/* A sum of products of coordinates, as a whole number of the least that one can be, 2^-2148.
 * Coordinates are below 2^10, and there are at most 16 products. */
enum { LEAST_EXPONENT = -1074, SUM_WORDS = (2 * (10 - LEAST_EXPONENT) + 4) / 64 + 2 };

typedef struct {
    uint64_t positive[SUM_WORDS], negative[SUM_WORDS];
} exact_sum;

/* The magnitude is the result times 2^(LEAST_EXPONENT + shift). */
static uint64_t split_double(double value, unsigned *shift)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const unsigned exponent = bits >> 52 & 0x7ff;
    *shift = exponent - (exponent > 0);
    return (bits & last_index(52)) | (uint64_t)(exponent > 0) << 52;
}

static void add_shifted(uint64_t *words, uint64_t value, unsigned shift)
{
    uint128 carry = (uint128)value << shift % 64;
    for (uint64_t *word = words + shift / 64; carry != 0; word++, carry >>= 64) {
        carry += *word;
        *word = (uint64_t)carry;
    }
}

static void add_product(exact_sum *sum, double a, double b)
{
    unsigned a_shift, b_shift;
    const uint128 product = (uint128)split_double(a, &a_shift) * split_double(b, &b_shift);
    uint64_t *words = (a < 0) == (b < 0) ? sum->positive : sum->negative;
    add_shifted(words, (uint64_t)product, a_shift + b_shift);
    add_shifted(words, (uint64_t)(product >> 64), a_shift + b_shift + 64);
}

static void add_width_times_height(exact_sum *sum, const edge *wide, const edge *high, double sign)
{
    const double width[] = {wide->end.x, -wide->start.x, wide->width_error};
    for (size_t i = 0; i < COUNT_OF(width); i++) {
        add_product(sum, sign * width[i], high->end.y);
        add_product(sum, sign * width[i], -high->start.y);
    }
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

/* 1 if the second edge points to the left of the first, and 0 if they are parallel. */
static int turn_between(const edge *a, const edge *b)
{
    const int left_sign = compare(a->end.x, a->start.x) * compare(b->end.y, b->start.y);
    const int right_sign = compare(a->end.y, a->start.y) * compare(b->end.x, b->start.x);
    if (left_sign != right_sign || left_sign == 0)
        return compare(left_sign, right_sign);
    exact_sum sum = {{0}, {0}};
    add_width_times_height(&sum, a, b, 1);
    add_width_times_height(&sum, b, a, -1);
    for (size_t i = SUM_WORDS; i-- > 0;)
        if (sum.positive[i] != sum.negative[i])
            return sum.positive[i] > sum.negative[i] ? 1 : -1;
    return 0;
}

/* An end that has not been rounded. */
static lon_lat exact_end(const edge *self)
{
    return self->start.x < -180 ? self->end : self->start;
}

int edge_side_exactly(const edge *self, lon_lat point)
{
    return turn_between(self, &(edge){.start = exact_end(self), .end = point});
}

/* Puts lines in an order, in which two edges are equal if they are on one line. */
static int compare_lines(const edge *a, const edge *b)
{
    const double left = (a->end.x - a->start.x) * (b->end.y - b->start.y);
    const double right = (a->end.y - a->start.y) * (b->end.x - b->start.x);
    const int turn = sign_is_sure(left, right) ? compare(left, right) : turn_between(a, b);
    return turn != 0 ? turn : edge_side(a, exact_end(b));
}

/* A place along a line where an edge starts or stops, within a box. */
typedef struct {
    const edge *line;
    lon_lat place;
} edge_stop;

static int compare_places(lon_lat a, lon_lat b)
{
    return a.x != b.x ? compare(a.x, b.x) : compare(a.y, b.y);
}

static int compare_stops(const void *first, const void *second)
{
    const edge_stop *a = first, *b = second;
    const int by_line = compare_lines(a->line, b->line);
    return by_line != 0 ? by_line : compare_places(a->place, b->place);
}

/* All edges that come in from outside the box start at one place. */
static lon_lat start_within(const edge *self, const qb_bounds *box)
{
    return is_interior(self->start, box) ? self->start : (lon_lat){-INFINITY, 0};
}

/* Along a line, the number of edges changes between odd and even at each stop. So they cancel if
 * the stops come in pairs. */
static bool stops_pair_up(const edge *edges, const uint32_t *chosen, size_t count,
                          const qb_bounds *box)
{
    edge_stop *stops = allocate(2 * count, sizeof *stops);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const edge *each = &edges[chosen[i]];
        if (!edge_meets_interior(each, box))
            continue;
        stops[found++] = (edge_stop){each, start_within(each, box)};
        if (is_interior(each->end, box))
            stops[found++] = (edge_stop){each, each->end};
    }
    qsort(stops, found, sizeof *stops, compare_stops);
    bool paired = found % 2 == 0;
    for (size_t i = 0; paired && i < found; i += 2)
        paired = compare_stops(&stops[i], &stops[i + 1]) == 0;
    free(stops);
    return paired;
}

/* Counts the edges that start at the earliest place on the first edge's line. */
static size_t count_earliest_starts(const edge *edges, const uint32_t *chosen, size_t count,
                                    const qb_bounds *box)
{
    const edge *line = &edges[chosen[0]];
    lon_lat earliest = start_within(line, box);
    size_t found = 1;
    for (size_t i = 1; i < count; i++) {
        const edge *each = &edges[chosen[i]];
        const lon_lat start = start_within(each, box);
        const int order = compare_places(start, earliest);
        if (order > 0 || compare_lines(line, each) != 0 || !edge_meets_interior(each, box))
            continue;
        found = order < 0 ? 1 : found + 1;
        earliest = start;
    }
    return found;
}

/* Nearly always the earliest stop has no partner, so that is checked before any sort. */
bool edges_cancel(const edge *edges, const uint32_t *chosen, size_t count, const qb_bounds *box)
{
    for (; count > 0 && !edge_meets_interior(&edges[*chosen], box); count--)
        chosen++;
    return count == 0 || (count_earliest_starts(edges, chosen, count, box) % 2 == 0 &&
                          stops_pair_up(edges, chosen, count, box));
}
