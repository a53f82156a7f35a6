/* The parts of a plot's SVG. Only cells are <rect>s, so that they can be counted and styled. */
#ifndef PLOT_DRAW_SVG_H
#define PLOT_DRAW_SVG_H

#include "plot/draw/view.h"

#define ARROW "\xe2\x86\x92"
#define CHEVRON "\xe2\x80\xba"
#define DEGREE "\xc2\xb0"
#define ELLIPSIS "\xe2\x80\xa6"
#define TIMES "\xc3\x97"

void svg_sized_text(buffer *out, const char *class_name, page_point at, double size, span text);
void svg_text(buffer *out, const char *class_name, double x, double y, span text);

/* To so many significant digits, or else as a whole number with thousands separators. */
phrase svg_number(double value, int digits);

/* How many characters some UTF-8 has, to estimate its width. */
double svg_letters(span text);

/* A rectangle that is not a cell. The attributes are written as they are. */
void svg_panel(buffer *out, page_area place, const char *attributes);

/* A line down or across the whole of an area. */
void svg_rule(buffer *out, page_area across, bool is_column, double at, const char *class_name);

/* For the line before a row or column, among 2^levels of them. The larger the quadrants that it
 * parts, the heavier it is. */
const char *rule_class(uint64_t index, unsigned levels);

#endif
