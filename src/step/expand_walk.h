/* The cells of one depth that overlap an area, or are within a radius of such a cell. */
#ifndef STEP_EXPAND_WALK_H
#define STEP_EXPAND_WALK_H

#include "tally/area_fold.h"

/* A node of the tree that the boxes cover in part. */
typedef struct {
    qb_cell cell;
    size_t box_count; /* the first so many meet it */
    unsigned next_child;
} expand_node;

/* Set the first three members and zero the rest. It may be begun many times. */
typedef struct {
    const area_fold *area;
    uint64_t radius;
    bool wrap;

    unsigned depth;
    size_t next_cell; /* of the area */
    buffer boxes;
    expand_node path[QB_MAX_DEPTH + 1];
    size_t level; /* of the node that is being visited */
} expand_walk;

void expand_walk_begin(expand_walk *self, unsigned depth);

/* Gives the answer in Z order as blocks, each of which stands for all its descendants at the
 * walk's depth. */
bool expand_walk_next(expand_walk *self, qb_cell *block);

void expand_walk_free(expand_walk *self);

#endif
