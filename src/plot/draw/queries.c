#include "plot/draw/canvas.h"

#include "text/print.h"
#include "text/xml.h"

#include <math.h>

static double signed_size(qb_offset offset)
{
    return offset.negative ? -(double)offset.magnitude : (double)offset.magnitude;
}

static void add_tooltip(const canvas *page, const plot_mark *mark, const char *element)
{
    buffer *out = page->out;
    buffer_add(out, SPAN("><title>"));
    xml_add_text(out, span_of(mark->id));
    buffer_printf(out, "%s%s ", mark->id[0] ? ": " : "", mark->op->name);
    if (mark->kind != MARK_BOX)
        buffer_add(out, plot_print_cell(page->scene, mark->labelled_in, mark->cell));
    if (mark_is_move(mark)) {
        buffer_printf(out, " by %s%s, %s%s: ", mark->dx.negative ? "-" : "",
                      index_phrase(mark->dx.magnitude).text, mark->dy.negative ? "-" : "",
                      index_phrase(mark->dy.magnitude).text);
        buffer_add(out, mark->kind == MARK_OFF_GRID
                            ? SPAN("off the grid")
                            : plot_print_cell(page->scene, mark->labelled_in, mark->other));
    }
    buffer_printf(out, "</title></%s>\n", element);
}

/* Where a line from a point in the frame leaves it. */
static page_point exit_point(page_area frame, page_point from, double dx, double dy)
{
    const double across = dx == 0 ? HUGE_VAL : (frame.x + (dx > 0 ? frame.width : 0) - from.x) / dx;
    const double down = dy == 0 ? HUGE_VAL : (frame.y + (dy > 0 ? frame.height : 0) - from.y) / dy;
    return (page_point){from.x + dx * fmin(across, down), from.y + dy * fmin(across, down)};
}

/* The share of a line from a cell's middle that would run through the cell's name. */
static double share_in_label(page_area place, double dx, double dy)
{
    const double half_width = fmin(0.44 * place.width, 28),
                 half_height = fmin(0.3 * place.height, 14);
    return dx == 0 && dy == 0 ? 0 : 1 / hypot(dx / half_width, dy / half_height);
}

static void draw_move(const canvas *page, const plot_mark *mark)
{
    const page_area start = view_cell(&page->view, mark->cell);
    page_point from = area_middle(start);
    page_point to =
        mark->kind == MARK_MOVE
            ? area_middle(view_cell(&page->view, mark->other))
            : exit_point(page->view.frame, from, signed_size(mark->dx), -signed_size(mark->dy));
    const double dx = to.x - from.x, dy = to.y - from.y, share = share_in_label(start, dx, dy);
    from = (page_point){from.x + dx * share, from.y + dy * share};
    if (mark->kind == MARK_MOVE)
        to = (page_point){to.x - dx * share, to.y - dy * share};
    buffer_printf(page->out, "<line class=\"%s\" x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\"",
                  mark->kind == MARK_MOVE ? "move" : "off-grid", from.x, from.y, to.x, to.y);
    add_tooltip(page, mark, "line");
}

static void draw_box_part(const canvas *page, const plot_mark *mark, double left, double right,
                          page_area place)
{
    buffer_printf(page->out, "<path class=\"box\" d=\"M%.2f %.2fH%.2fv%.2fH%.2fz\"", left, place.y,
                  right, place.height, left);
    add_tooltip(page, mark, "path");
}

/* A box that runs off the east edge comes back from the west. */
static void draw_box(const canvas *page, const plot_mark *mark)
{
    const page_area place = view_box(&page->view, mark->cell, mark->other),
                    frame = page->view.frame;
    const double overrun = place.x + place.width - (frame.x + frame.width);
    draw_box_part(page, mark, place.x, place.x + place.width - fmax(overrun, 0), place);
    if (overrun > 0.01)
        draw_box_part(page, mark, frame.x, frame.x + overrun, place);
}

static void draw_origin(const canvas *page, const plot_mark *mark)
{
    const page_area place = area_at_least(view_cell(&page->view, mark->cell), 3);
    buffer_printf(
        page->out, "<rect class=\"origin%s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"",
        plot_only_move(page->scene) ? " start" : "", place.x, place.y, place.width, place.height);
    add_tooltip(page, mark, "rect");
}

void draw_queries(const canvas *page)
{
    size_t count;
    const plot_mark *queries = plot_queries(page->scene, &count);
    for (size_t i = 0; i < count; i++)
        (queries[i].kind == MARK_BOX ? draw_box : draw_origin)(page, &queries[i]);
    for (size_t i = 0; i < count; i++)
        if (mark_is_move(&queries[i]))
            draw_move(page, &queries[i]);
}
