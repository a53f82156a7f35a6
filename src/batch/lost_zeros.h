/* Tells whether a spreadsheet may have taken the leading zeros of a table's quadkeys.
 *
 * Such quadkeys differ in length, and none starts with 0. So may the quadkeys of a compact set or
 * of a pyramid, but there the digits of long and short quadkeys line up. A lost zero shifts a
 * quadkey's digits, which throws it to another part of the map. */
#ifndef BATCH_LOST_ZEROS_H
#define BATCH_LOST_ZEROS_H

#include "core/bits.h"
#include "kernel/kernel.h"

typedef struct {
    uint128 digits; /* from the top bits down, so that quadkeys compare as their text does */
    unsigned length;
} aligned_quadkey;

/* The quadkeys of one length. */
typedef struct {
    uint128 least, greatest; /* 0 if there are none */
    uint64_t areas;          /* a bit for each of the 64 ways for a quadkey to start */
} quadkey_level;

/* Of consecutive rows, in constant space. A zeroed one has seen none. */
typedef struct {
    aligned_quadkey first, last;
    uint64_t count;
    quadkey_level levels[QB_MAX_DEPTH]; /* by length, from 1 */

    /* Between each quadkey and the next */
    uint64_t length_changes, changes_in_place; /* the second counts those between nearby cells */
    bool leaves_z_order, gets_shorter, has_nested;

    bool has_leading_zero; /* if so, no zeros were lost, and the rest is not updated */
} quadkey_summary;

/* Cells of depth 0 are passed over. */
void quadkey_summary_add(quadkey_summary *self, const struct kernel *kernel,
                         const cell_columns *cells, size_t count);

/* Adds the rows that come next. */
void quadkey_summary_join(quadkey_summary *self, const quadkey_summary *next);

bool may_have_lost_zeros(const quadkey_summary *quadkeys);

#endif
