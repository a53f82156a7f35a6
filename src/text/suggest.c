#include "text/suggest.h"

#include "core/bits.h"

enum { LONGEST_NAME = 40 };

/* Insertions, deletions, changes and swaps of two neighbours, ignoring case. */
static size_t edit_distance(span a, span b)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            uint64_t best = i + j;
            if (i > 0 && j > 0) {
                const bool differ = to_lower(a.data[i - 1]) != to_lower(b.data[j - 1]);
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               (uint64_t)cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

size_t suggestion_distance(span typed, span offered)
{
    if (typed.size > LONGEST_NAME || offered.size > LONGEST_NAME)
        return SIZE_MAX;
    const size_t distance = edit_distance(typed, offered);
    const bool is_close = distance <= 1 + offered.size / 4 && distance < typed.size;
    const bool is_cut_short = typed.size >= 3 && span_starts_with(offered, typed);
    return is_close || is_cut_short ? distance : SIZE_MAX;
}

void suggestion_offer(suggestion *self, const char *name)
{
    const size_t distance = suggestion_distance(self->typed, span_of(name));
    if (distance < (self->best ? self->distance : SIZE_MAX)) {
        self->best = name;
        self->distance = distance;
    }
}

phrase suggestion_advice(const suggestion *self, const char *fallback)
{
    return self->best ? phrase_of("did you mean '%s'?", self->best) : phrase_of("%s", fallback);
}
