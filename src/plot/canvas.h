/* The layers of a plot, and the parts that they share. In the SVG only cells are <rect>s, so that
 * they can be counted and styled. */
#ifndef PLOT_CANVAS_H
#define PLOT_CANVAS_H

#include "plot/view.h"

#define ARROW "\xe2\x86\x92"
#define DEGREE "\xc2\xb0"
#define ELLIPSIS "\xe2\x80\xa6"
#define TIMES "\xc3\x97"

enum { TITLE_SIZE = 20, NOTE_SIZE = 13, TICK_SIZE = 11 };

void svg_text(buffer *out, const char *class_name, page_point at, double size, span text);
void svg_note(buffer *out, double x, double y, phrase text);

/* To so many significant digits, or else as a whole number with thousands separators. */
phrase svg_number(double value, int digits);

/* Cuts each number of more than `longest` digits to an ellipsis and its last `kept`. */
phrase svg_last_digits(phrase text, size_t longest, size_t kept);

/* At a font size of 1. An SVG cannot measure its text, so this allows for a wide font. */
double svg_width(span text);

/* A rectangle that is not a cell. The attributes are written as they are. */
void svg_panel(buffer *out, page_area place, const char *attributes);

/* A line down or across the whole of an area. */
void svg_rule(buffer *out, page_area across, bool is_column, double at, const char *class_name);

/* The CSS class of the line before a row or column, among 2^levels of them. Lines between larger
 * quadrants are heavier. */
const char *rule_class(uint64_t index, unsigned levels);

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

typedef struct {
    char text[sizeof "#rrggbb"];
    bool is_dark;
} color;

/* Grey for NaN. */
color color_of(const color_scale *scale, double value);

typedef struct {
    const plot *scene;
    view view;
    color_scale scale;
    buffer *out;
    buffer *taken; /* of page_area: where the labels are */
} canvas;

/* Keeps an area for a label, unless part of it is taken. */
bool take_room(const canvas *page, page_area wanted);

/* In the middle of an area, and smaller than `size` if it would be wider. False if it is then too
 * small to read, or would touch an earlier label. */
bool draw_label(const canvas *page, const char *kind, page_area place, double size, phrase text);

/* The inside of the outline, under everything else. */
void draw_land(const canvas *page);

/* The least of 1, 2 and 5 times a power of ten that is no less than a positive number. */
double round_step(double least);

void draw_cells(const canvas *page);

/* The edges of the outline, the region and the queries' shapes. */
void draw_shapes(const canvas *page);

void draw_legend(const canvas *page);

/* The curve of lookups, with each cell's index. */
void draw_curve(const canvas *page);

/* The queries' own cells, arrows and boxes. */
void draw_queries(const canvas *page);

/* The names of the quadrants that are passed on the way down to each end of a move. */
void draw_quadrants(const canvas *page);

/* The names or values of the cells. */
void draw_labels(const canvas *page);

/* The paper that the frame and the panels need. */
double panels_width(const canvas *page);

/* Where a diagram lies in the whole grid, and how one query's cells get their digits. Returns how
 * far down the page they reach. */
double draw_panels(const canvas *page);

#endif
