/* Finds the name that a misspelt word most likely stands for. */
#ifndef TEXT_SUGGEST_H
#define TEXT_SUGGEST_H

#include "text/problem.h"

/* Set `typed`, offer every valid name, and read `best`, which stays NULL if none is close. */
typedef struct {
    span typed;
    const char *best;
    size_t distance;
} suggestion;

/* How many edits apart two words are, or SIZE_MAX if one is not likely to stand for the other. */
size_t suggestion_distance(span typed, span offered);

void suggestion_offer(suggestion *self, const char *name);

/* "did you mean 'x'?", or the fallback. */
phrase suggestion_advice(const suggestion *self, const char *fallback);

#endif
