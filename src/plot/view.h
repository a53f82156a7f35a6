/* From the grid to the page. Positions are in cells of depth 64 and are only turned into doubles
 * once the view's corner is taken off, so the deepest cells are drawn exactly. */
#ifndef PLOT_VIEW_H
#define PLOT_VIEW_H

#include "plot/scene.h"

/* A diagram shows at least so many cells across. */
enum { DIAGRAM_CELLS = 8 };

typedef struct {
    uint64_t turn;      /* added to columns, to keep what crosses the 180th meridian in one piece */
    uint64_t left, top; /* after the turn */
    uint64_t right, bottom;
} grid_extent;

/* The first and last positions in a row or column. */
static inline uint64_t start_of(uint64_t index, unsigned depth)
{
    return shift_up(index, QB_MAX_DEPTH - depth);
}

static inline uint64_t end_of(uint64_t index, unsigned depth)
{
    return start_of(index, depth) | last_index(QB_MAX_DEPTH - depth);
}

typedef struct {
    double x, y, width, height;
} page_area;

typedef struct {
    double x, y;
} page_point;

static inline page_point area_middle(page_area place)
{
    return (page_point){place.x + place.width / 2, place.y + place.height / 2};
}

/* Grown about its middle, if it is too small to see. */
page_area area_at_least(page_area place, double side);

typedef struct {
    grid_extent shown;
    double scale; /* pixels for one position */
    page_area frame;
} view;

/* Fits the cells and queries of a plot, after plot_finish_adding. */
view view_fit(const plot *scene);

static inline bool view_is_whole(const view *self)
{
    return self->shown.right - self->shown.left == UINT64_MAX &&
           self->shown.bottom - self->shown.top == UINT64_MAX;
}

/* False if it is so deep that degrees cannot tell its edges apart. */
static inline bool view_has_degrees(const view *self)
{
    const uint64_t finest = last_index(QB_MAX_DEPTH - QB_MAX_DEGREES_DEPTH);
    return self->shown.right - self->shown.left >= finest;
}

/* The view's longitudes rise from its west edge, so they may pass 180. */
page_point view_project(const view *self, double lon, double lat);
double view_latitude(const view *self, double y);

/* Of the frame, with so many pixels all round. */
qb_bounds view_bounds(const view *self, double margin);

page_area view_cell(const view *self, qb_cell cell);

/* The part of a cell that is in the frame, or just beyond it. False if there is none. */
bool view_clip_cell(const view *self, qb_cell cell, page_area *part);

/* From one cell to another, going east and south. */
page_area view_box(const view *self, qb_cell first, qb_cell last);

/* The cell that holds the view's north-west or south-east corner. */
qb_cell view_corner(const view *self, bool south_east, unsigned depth);

#endif
