/* What queries and results put on a plot. Workers make marks, and the plot takes them in order. */
#ifndef PLOT_MARKS_H
#define PLOT_MARKS_H

#include "batch/batch.h"
#include "region/shape.h"

typedef enum {
    MARK_CELL,
    MARK_POINT,    /* as the deepest cell that degrees reach */
    MARK_UNLISTED, /* a result that stands for cells, but does not say which */
    MARK_COUNT,    /* a cell with a count and a value */
    MARK_RUN,      /* from `cell` to `other` in Z order */
    MARK_ORIGIN,   /* the cell that a query started from */
    MARK_MOVE,     /* from `cell` to `other` */
    MARK_OFF_GRID, /* from `cell` by dx, dy, which the edges of the grid stop at `other` */
    MARK_BOX,      /* from `cell` in the north-west to `other` in the south-east */
    MARK_SHAPE,    /* its paths and points follow it, in the room of some more marks */
    MARK_REGION,   /* a query for the whole of the job's region */
} mark_kind;

typedef struct {
    mark_kind kind;
    bool is_on_map;
    bool wraps;          /* the move crosses the joined east and west edges */
    uint8_t first_level; /* of a count over a range of depths, and otherwise QB_MAX_DEPTH */
    const operation *op;
    const notation *labelled_in;
    qb_cell cell, other;
    double count, value; /* the value gives the colour, and is NaN if there is none */
    double weight;       /* of a value that is a mean */
    qb_offset dx, dy;
    size_t path_count, point_count; /* of a shape */
    char id[40];                    /* the start of the query's */
} plot_mark;

static inline bool mark_is_move(const plot_mark *mark)
{
    return mark->kind == MARK_MOVE || mark->kind == MARK_OFF_GRID;
}

/* These append to an array of plot_mark. A query's marks come before those of its results. */
void marks_add_query(buffer *marks, const batch *rows, size_t row, span id);
void marks_add_result(buffer *marks, const struct plan *plan, const results *found, size_t i);

#endif
