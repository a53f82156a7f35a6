/* A region of cells at any depths, as sorted runs of the cells at depth 64 that they hold. Runs do
 * not overlap, and each has the first feature that holds it. */
#ifndef REGION_CELL_SET_H
#define REGION_CELL_SET_H

#include "region/outline.h"

typedef struct {
    index_run run;
    uint32_t feature;
    uint32_t last_touching; /* the last piece of the unbroken stretch that this one is in */
} cell_piece;

/* A zeroed set is empty. Once it is finished, any thread may read it. */
typedef struct {
    cell_piece *pieces;
    size_t count;
    uint32_t *first_features; /* a binary tree over the pieces: node i is above 2i and 2i + 1 */
    /* The cells as given, sorted. They are kept only if one is inside another. */
    cell_piece *nested_cells;
    size_t nested_count;
    qb_cell outer, inner; /* the first such pair */
} cell_set;

void cell_set_add(cell_set *self, qb_cell cell, uint32_t feature);
void cell_set_finish(cell_set *self);
void cell_set_free(cell_set *self);

/* Every rule but RULE_EXACT treats all the cells as one polygon, so that compacting them changes no
 * answer. */
uint32_t cell_set_first_taking(const cell_set *self, qb_cell cell, cover_rule rule);

/* See region_locate. */
uint32_t cell_set_locate(const cell_set *self, qb_cell cell, cover_rule rule);

/* A cell that owns the point comes before one that only has it on its east or south edge. */
uint32_t cell_set_first_at(const cell_set *self, lon_lat point);

/* The next run of a cover. `next` starts at 0. Runs ascend, and may touch or overlap. */
bool cell_set_next_run(const cell_set *self, size_t *next, unsigned depth, cover_rule rule,
                       index_run *run);

#endif
