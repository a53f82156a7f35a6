#include "plot/draw/canvas.h"

#include "text/memory.h"
#include "text/print.h"

#include <math.h>

enum { MOST_GRID_LINES = 64, MOST_DEGREE_LINES = 8 };

static void draw_tick(const canvas *page, bool is_column, double at, phrase text)
{
    const page_area frame = page->view.frame;
    if (is_column)
        svg_text(page->out, "across", at, frame.y + frame.height + 16, span_of(text.text));
    else
        svg_text(page->out, "down", frame.x - 6, at + 4, span_of(text.text));
}

static bool is_in_frame(const canvas *page, bool is_column, double at)
{
    const page_area frame = page->view.frame;
    const double offset = at - (is_column ? frame.x : frame.y);
    return offset > -0.5 && offset < (is_column ? frame.width : frame.height) + 0.5;
}

/* Long numbers are given by their first or last digits, whichever differ from label to label. */
static phrase short_number(uint64_t number, uint64_t step)
{
    const phrase digits = index_phrase(number);
    const size_t length = strlen(digits.text);
    if (length <= 8)
        return digits;
    return step > number / 100 ? phrase_of("%.3g", (double)number)
                               : phrase_of(ELLIPSIS "%s", digits.text + length - 6);
}

static void draw_grid_axis(const canvas *page, bool is_column)
{
    const unsigned depth = plot_grid_depth(page->scene);
    const qb_cell first = view_corner(&page->view, false, depth),
                  last = view_corner(&page->view, true, depth);
    const uint64_t longest =
        larger((last.col - first.col) & last_index(depth), last.row - first.row);
    const uint64_t step = UINT64_C(1) << bit_length(longest / MOST_GRID_LINES);
    const unsigned levels = bit_length(longest);
    const double label_room = is_column && last.col > 9999 ? 72 : 36;
    const double labels = fmax(page->view.frame.width, page->view.frame.height) / label_room;
    const uint64_t label_step = UINT64_C(1) << bit_length(longest / (uint64_t)labels);
    uint64_t index = (is_column ? first.col : first.row) & ~(step - 1);
    for (uint64_t left = longest / step + 2; left > 0 && index <= last_index(depth); left--) {
        const page_area place = view_cell(&page->view, (qb_cell){index, index, (uint8_t)depth});
        const double edge = is_column ? place.x : place.y, middle = edge + place.width / 2;
        if (is_in_frame(page, is_column, edge))
            svg_rule(page->out, page->view.frame, is_column, edge,
                     plot_is_diagram(page->scene) ? rule_class(index, levels) : "grid");
        if (index % label_step == 0 && is_in_frame(page, is_column, middle))
            draw_tick(page, is_column, middle, short_number(index, label_step));
        if (__builtin_add_overflow(index, step, &index))
            break;
    }
}

double round_step(double least)
{
    const double unit = pow(10, floor(log10(least))), units = least / unit;
    return unit * (units <= 1 ? 1 : units <= 2 ? 2 : units <= 5 ? 5 : 10);
}

/* Steps of 20 reach 80 degrees north and south, near the top and bottom of the map. */
static double degree_step(double range, bool is_column)
{
    const double large[] = {is_column ? 30 : 20, 15};
    for (size_t i = 0; i < COUNT_OF(large); i++)
        if (range / large[i] > MOST_DEGREE_LINES * 0.6)
            return large[i];
    return round_step(range / MOST_DEGREE_LINES);
}

static void draw_degree_axis(const canvas *page, bool is_column)
{
    const qb_bounds bounds = view_bounds(&page->view, 0.01);
    const double min = is_column ? bounds.west : bounds.south;
    const double max = is_column ? bounds.east : bounds.north;
    const double step = degree_step(max - min, is_column);
    const int places = (int)fmax(0, ceil(-log10(step) - 1e-9));
    for (int64_t line = (int64_t)ceil(min / step); (double)line * step <= max; line++) {
        const double degrees = (double)line * step - ((double)line * step > 180 ? 360 : 0);
        const page_point place =
            view_project(&page->view, (double)line * step, is_column ? 0 : degrees);
        const double at = is_column ? place.x : place.y;
        const char *side = degrees == 0 || fabs(degrees) == 180 ? ""
                           : is_column                          ? (degrees > 0 ? "E" : "W")
                                                                : (degrees > 0 ? "N" : "S");
        if (is_in_frame(page, is_column, at)) {
            svg_rule(page->out, page->view.frame, is_column, at, "grid");
            draw_tick(page, is_column, at,
                      phrase_of("%.*f" DEGREE "%s", places, fabs(degrees), side));
        }
    }
}

void draw_axes(const canvas *page)
{
    const bool in_degrees = page->scene->is_on_map && view_has_degrees(&page->view);
    (in_degrees ? draw_degree_axis : draw_grid_axis)(page, true);
    (in_degrees ? draw_degree_axis : draw_grid_axis)(page, false);
    svg_panel(page->out, page->view.frame,
              plot_is_diagram(page->scene) && view_is_whole(&page->view)
                  ? "class=\"level1\""
                  : "fill=\"none\" stroke=\"#aaa\"");
}
