/* The layers of a plot. */
#ifndef PLOT_DRAW_H
#define PLOT_DRAW_H

#include "plot/svg.h"

typedef struct {
    const plot *scene;
    view view;
    buffer *out;
} canvas;

/* Grid lines, and rows and columns or degrees along the frame. */
void draw_axes(const canvas *page);

/* The cells, and the legend of a heat map. */
void draw_cells(const canvas *page);

/* Over everything else, so that no line hides them. */
void draw_labels(const canvas *page);

/* The curve of lookups, and the queries' own cells, arrows and boxes. */
void draw_queries(const canvas *page);

#endif
