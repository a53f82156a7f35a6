#include "plot/draw.h"

#include "text/print.h"
#include "text/xml.h"

#include <math.h>

typedef struct {
    double x, y;
} point;

static point middle_of(const canvas *page, qb_cell cell)
{
    const area place = view_cell(&page->view, cell);
    return (point){place.x + place.width / 2, place.y + place.height / 2};
}

static qb_cell cell_on_curve(const plot *scene, uint64_t index)
{
    qb_cell cell = {0};
    (scene->curve == &hilbert_notation ? qb_cell_from_hilbert : qb_cell_from_zorder)(
        index_of(index), scene->curve_depth, &cell);
    return cell;
}

static void draw_curve(const canvas *page)
{
    const uint64_t last = (uint64_t)last_curve_index(page->scene->curve_depth);
    buffer_add(page->out, SPAN("<polyline class=\"curve\" points=\""));
    for (uint64_t index = 0; index <= last; index++) {
        const point at = middle_of(page, cell_on_curve(page->scene, index));
        buffer_printf(page->out, "%s%.1f,%.1f", index > 0 ? " " : "", at.x, at.y);
    }
    buffer_add(page->out, SPAN("\"/>\n"));
    for (uint64_t index = 0; index <= last; index++) {
        const area place = view_cell(&page->view, cell_on_curve(page->scene, index));
        svg_text(page->out, place.width > 48 ? "index large" : "index", place.x + place.width / 2,
                 place.y + place.height * 0.94, span_of(index_phrase(index).text));
    }
}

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
    if (mark->kind == MARK_MOVE || mark->kind == MARK_OFF_GRID) {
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
static point exit_point(area frame, point from, double dx, double dy)
{
    const double across = dx == 0 ? HUGE_VAL : (frame.x + (dx > 0 ? frame.width : 0) - from.x) / dx;
    const double down = dy == 0 ? HUGE_VAL : (frame.y + (dy > 0 ? frame.height : 0) - from.y) / dy;
    return (point){from.x + dx * fmin(across, down), from.y + dy * fmin(across, down)};
}

static void draw_move(const canvas *page, const plot_mark *mark)
{
    const point from = middle_of(page, mark->cell);
    const point to =
        mark->kind == MARK_MOVE
            ? middle_of(page, mark->other)
            : exit_point(page->view.frame, from, signed_size(mark->dx), -signed_size(mark->dy));
    buffer_printf(page->out, "<line class=\"%s\" x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\"",
                  mark->kind == MARK_MOVE ? "move" : "off-grid", from.x, from.y, to.x, to.y);
    add_tooltip(page, mark, "line");
}

static void draw_box_part(const canvas *page, const plot_mark *mark, double left, double right,
                          area place)
{
    buffer_printf(page->out, "<path class=\"box\" d=\"M%.2f %.2fH%.2fv%.2fH%.2fz\"", left, place.y,
                  right, place.height, left);
    add_tooltip(page, mark, "path");
}

/* A box that runs off the east edge comes back from the west. */
static void draw_box(const canvas *page, const plot_mark *mark)
{
    const area place = view_box(&page->view, mark->cell, mark->other), frame = page->view.frame;
    const double overrun = place.x + place.width - (frame.x + frame.width);
    draw_box_part(page, mark, place.x, place.x + place.width - fmax(overrun, 0), place);
    if (overrun > 0.01)
        draw_box_part(page, mark, frame.x, frame.x + overrun, place);
}

static void draw_origin(const canvas *page, const plot_mark *mark)
{
    const area place = view_cell(&page->view, mark->cell);
    const double side = fmax(place.width, 3), shift = (side - place.width) / 2;
    buffer_printf(page->out,
                  "<rect class=\"origin\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"",
                  place.x - shift, place.y - shift, side, side);
    add_tooltip(page, mark, "rect");
}

void draw_queries(const canvas *page)
{
    size_t count;
    const plot_mark *queries = plot_queries(page->scene, &count);
    if (page->scene->curve)
        draw_curve(page);
    for (size_t i = 0; i < count; i++)
        (queries[i].kind == MARK_BOX ? draw_box : draw_origin)(page, &queries[i]);
    for (size_t i = 0; i < count; i++)
        if (queries[i].kind == MARK_MOVE || queries[i].kind == MARK_OFF_GRID)
            draw_move(page, &queries[i]);
}
