/* The parts of a plot's SVG. Only cells are <rect>s, so that they can be counted and styled. */
#ifndef PLOT_SVG_H
#define PLOT_SVG_H

#include "plot/view.h"

void svg_text(buffer *out, const char *class_name, double x, double y, span text);

/* A rectangle that is not a cell. The attributes are written as they are. */
void svg_panel(buffer *out, area place, const char *attributes);

#endif
