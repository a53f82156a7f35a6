/* Which part of the grid a plot shows. Positions are in cells of depth 64. */
#ifndef PLOT_EXTENT_H
#define PLOT_EXTENT_H

#include "plot/scene.h"

/* A diagram shows at least so many cells across. */
enum { DIAGRAM_CELLS = 8 };

typedef struct {
    uint64_t turn;      /* added to columns, to keep what crosses the 180th meridian in one piece */
    uint64_t left, top; /* after the turn */
    uint64_t right, bottom;
} grid_extent;

/* Fits a settled plot's cells, queries and shapes. */
grid_extent extent_choose(const plot *scene);

static inline bool extent_is_whole(const grid_extent *self)
{
    return self->right - self->left == UINT64_MAX && self->bottom - self->top == UINT64_MAX;
}

/* The first and last positions in a row or column. */
static inline uint64_t start_of(uint64_t index, unsigned depth)
{
    return shift_up(index, QB_MAX_DEPTH - depth);
}

static inline uint64_t end_of(uint64_t index, unsigned depth)
{
    return start_of(index, depth) | last_index(QB_MAX_DEPTH - depth);
}

#endif
