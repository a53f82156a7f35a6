/* The parts of a plot's SVG. Only cells are <rect>s, so that they can be counted and styled. */
#ifndef PLOT_SVG_H
#define PLOT_SVG_H

#include "plot/view.h"

typedef struct {
    const plot *scene;
    view view;
    buffer *out;
} canvas;

/* Any bytes, as character data. */
void svg_escape(buffer *out, span text);

void svg_text(buffer *out, const char *class_name, double x, double y, span text);

/* A rectangle that is not a cell. The attributes are written as they are. */
void svg_panel(buffer *out, area place, const char *attributes);

/* Grid lines, and rows and columns or degrees along the frame. */
void draw_axes(const canvas *page);

/* The cells, and the legend of a heat map. */
void draw_cells(const canvas *page);

/* Over everything else, so that no line hides them. */
void draw_labels(const canvas *page);

/* The curve of lookups, and the queries' own cells, arrows and boxes. */
void draw_queries(const canvas *page);

#endif
