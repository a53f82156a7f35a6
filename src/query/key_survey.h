/* What a table's quadkeys look like, to tell whether a spreadsheet has taken their leading zeros.
 *
 * Such keys differ in length, and none starts with 0. So may the keys of a compacted set, but there
 * the digits line up: keys of different lengths lie side by side, in Z order. A lost zero shifts a
 * key's digits, which throws it to another part of the map. */
#ifndef QUERY_KEY_SURVEY_H
#define QUERY_KEY_SURVEY_H

#include "quadbatch.h"

#include <stdbool.h>

/* Of a run of rows. A zeroed one has seen none. */
typedef struct {
    uint64_t count;
    qb_cell first, last;
    uint64_t lengths; /* bit n - 1 for length n */
    uint64_t regions; /* a bit for each of the 64 ways for a key to start */
    bool has_leading_zero;

    /* Between a key and the next. */
    bool is_unordered; /* they overlap, or are not in Z order */
    bool has_shorter;  /* the next is shorter */
    bool has_near;     /* they differ in length and start alike */
} key_survey;

/* The root is passed over. */
void key_survey_add(key_survey *self, qb_cell cell);

/* For another run of the same table. What one key has settled for good is not looked for again. */
void key_survey_restart(key_survey *self);

/* Adds the rows that come next. */
void key_survey_join(key_survey *self, const key_survey *next);

bool key_survey_suspects_lost_zeros(const key_survey *self);

#endif
