/* The layers of a plot. */
#ifndef PLOT_DRAW_CANVAS_H
#define PLOT_DRAW_CANVAS_H

#include "plot/draw/color_scale.h"
#include "plot/draw/svg.h"

typedef struct {
    const plot *scene;
    view view;
    color_scale scale;
    buffer *out;
} canvas;

/* The title and the notes. It moves the view's frame down to make room for them. */
void draw_heading(canvas *page, double paper_width);

/* The inside of the outline, under everything else. */
void draw_land(const canvas *page);

/* Grid lines, and rows and columns or degrees along the frame. */
void draw_axes(const canvas *page);

/* The least of 1, 2 and 5 times a power of ten that is no less than a positive number. */
double round_step(double least);

void draw_cells(const canvas *page);

/* The edges of the outline, the region and the queries' shapes. */
void draw_shapes(const canvas *page);

/* Of a heat map. */
void draw_legend(const canvas *page);

/* The curve of lookups, with each cell's index. */
void draw_curve(const canvas *page);

/* The queries' own cells, arrows and boxes. */
void draw_queries(const canvas *page);

/* The names of the quadrants that are passed on the way down to each end of a move. */
void draw_quadrants(const canvas *page);

/* Over everything else, so that no line hides them. */
void draw_labels(const canvas *page);

/* Beside a diagram: where the view lies in the whole grid, or else how a cell gets its digits. */
void draw_side_panel(const canvas *page);

/* The room that it takes, which is 0 if there is none. */
double side_panel_width(const canvas *page);

#endif
