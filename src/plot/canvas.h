/* The layers of a plot, and the parts that they share. Positions are in cells of depth 64 and are
 * only turned into doubles once the view's corner is taken off, so the deepest cells are drawn
 * exactly. In the SVG only cells are <rect>s, so that they can be counted and styled. */
#ifndef PLOT_CANVAS_H
#define PLOT_CANVAS_H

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

/* Leaves the cells in the order in which it drew them. */
void draw_cells(const canvas *page);

/* The edges of the outline, the region and the queries' shapes. */
void draw_shapes(const canvas *page);

void draw_legend(const canvas *page);

/* The quadrants round a move, the curve of lookups, and the queries' cells, arrows and boxes. */
void draw_queries(const canvas *page);

/* The names or values of the cells. */
void draw_labels(const canvas *page);

/* The paper that the frame and the panels need. */
double panels_width(const canvas *page);

/* Where a diagram lies in the whole grid, and how one query's cells get their digits. Returns how
 * far down the page they reach. */
double draw_panels(const canvas *page);

#endif
