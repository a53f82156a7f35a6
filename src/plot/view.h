/* From the grid to the page. Positions are in cells of depth 64 and are only turned into doubles
 * once the view's corner is taken off, so the deepest cells are drawn exactly. */
#ifndef PLOT_VIEW_H
#define PLOT_VIEW_H

#include "plot/scene.h"

typedef struct {
    double x, y, width, height;
} area;

typedef struct {
    uint64_t turn;      /* added to columns, to keep a box over the 180th meridian in one piece */
    uint64_t left, top; /* after the turn */
    uint64_t right, bottom;
    double scale; /* pixels for one position */
    area frame;
} view;

/* Fits the plot's sorted cells and its queries. */
view view_fit(const plot *scene);

area view_cell(const view *self, qb_cell cell);

/* From one cell to another, going east and south. */
area view_box(const view *self, qb_cell first, qb_cell last);

/* The cell that holds the view's north-west or south-east corner. */
qb_cell view_corner(const view *self, bool south_east, unsigned depth);

#endif
