/* Tells whether a spreadsheet may have taken the leading zeros of a table's quadkeys.
 *
 * Such keys differ in length, and none starts with 0. So may the keys of a compact set or of a
 * pyramid, but there the digits of long and short keys line up. A lost zero shifts a key's digits,
 * which throws it to another part of the map. */
#ifndef QUERY_LOST_ZEROS_H
#define QUERY_LOST_ZEROS_H

#include "core/bits.h"
#include "kernel/kernel.h"

typedef struct {
    uint128 digits; /* from the top bits down, so that keys compare as their text does */
    unsigned length;
} aligned_quadkey;

/* Of consecutive rows, in constant space. A zeroed one has seen none. */
typedef struct {
    bool has_leading_zero; /* which settles it, so the rest is then not kept up */
    aligned_quadkey first, last;
    uint64_t lengths; /* bit n - 1 for length n, which is also its place in the next two */
    uint128 least[QB_MAX_DEPTH], greatest[QB_MAX_DEPTH];

    /* Between each key and the next */
    bool leaves_z_order, gets_shorter;
    uint64_t length_changes, changes_in_place; /* the second are between cells side by side */
} quadkey_summary;

/* Cells of depth 0 are passed over. */
void quadkey_summary_add(quadkey_summary *self, const struct kernel *kernel,
                         const cell_columns *cells, size_t count);

/* Adds the rows that come next. */
void quadkey_summary_join(quadkey_summary *self, const quadkey_summary *next);

bool may_have_lost_zeros(const quadkey_summary *keys);

#endif
