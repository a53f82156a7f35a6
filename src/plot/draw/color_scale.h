/* From a heat map's values to its colours. */
#ifndef PLOT_DRAW_COLOR_SCALE_H
#define PLOT_DRAW_COLOR_SCALE_H

#include "plot/cell_table.h"
#include "text/problem.h"

typedef enum {
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_SIGNED_LOG, /* linear near 0, so that it can take 0 and negative values */
} scale_kind;

typedef struct {
    scale_kind kind;
    double least, most; /* NaN if no cell has a value */
    double unit;        /* where a signed log stops being linear */
    bool is_diverging;  /* it has one hue below 0 and another above */
    bool is_whole;      /* every value is a whole number */
    bool has_missing;
} color_scale;

/* Cells that hold others are left out, as they are not filled. */
color_scale color_scale_fit(const cell_table *cells);

/* From 0 for the least value to 1 for the most, and back. */
double color_scale_share(const color_scale *self, double value);
double color_scale_value(const color_scale *self, double share);

typedef struct {
    char text[sizeof "#rrggbb"];
    bool is_dark;
} color;

/* Grey for NaN. */
color color_of(const color_scale *scale, double value);

#endif
