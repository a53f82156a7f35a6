/* The cover and the ranges of a box, many results a call. These are the program's fast path, and
 * give the same results as their plain twins, qb_cover and qb_ranges. They may be copied and need
 * no clean-up. `total` is as the twins have it, and all other members are private. */
#ifndef KERNEL_BOX_BATCHES_H
#define KERNEL_BOX_BATCHES_H

#include "kernel/box_blocks.h"

typedef struct {
    uint64_t total;
    bool uses_twin, compact;
    union {
        qb_cover twin;
        block_walk walk;
    };
} box_cover;

typedef struct {
    uint64_t total;
    bool uses_twin;
    union {
        qb_ranges twin;
        block_walk walk;
    };
} box_ranges;

/* The box must be valid. A max_ranges of 0 sets no limit. */
void box_cover_begin(box_cover *self, qb_box box, bool compact);
void box_ranges_begin(box_ranges *self, qb_box box, uint64_t max_ranges);

/* Each stores the next results and returns how many. That is less than `room` only at the end. */
size_t box_cover_fill(box_cover *self, size_t room, uint64_t *rows, uint64_t *cols,
                      uint8_t *depths);
size_t box_ranges_fill(box_ranges *self, size_t room, qb_index *firsts, qb_index *lasts);

#endif
