/* The names in `axes`: the columns that interleave reads, and that deinterleave writes. */
#ifndef STEP_INTERLEAVE_H
#define STEP_INTERLEAVE_H

#include "notation/notation.h"

typedef struct axis_names {
    size_t count;
    notation results[QB_MAX_AXES]; /* each has one column, with the axis's name */
    char text[];
} axis_names;

/* Splits a list at its commas. Returns the count, or 0 if it sets `why`, which has no location. */
size_t axis_names_split(span list, span names[QB_MAX_AXES], problem *why);

/* The same, as results. NULL if it sets `why`. Free it with free(). */
axis_names *axis_names_new(span list, problem *why);

/* The bits that each axis has, unless depth says otherwise. */
static inline unsigned most_axis_bits(size_t axes)
{
    return (unsigned)(2 * (size_t)QB_MAX_DEPTH / axes);
}

#endif
