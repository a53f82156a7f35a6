/* Draws the cells of a plot, with their tooltips and labels. */
#include "plot/canvas.h"

#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

#include <math.h>
#include <stdlib.h>

/* Smaller cells are drawn at the least side, so that none is lost to sight. */
enum { LEAST_SIDE = 3, LEAST_EDGED_SIDE = 7 };

/* In a smaller cell, only the shortest values would fit. */
enum { LEAST_VALUED_SIDE = 32 };

/* A run's cell is named by the indexes that it holds. */
static void add_name(const plot *scene, qb_cell cell, buffer *out)
{
    if (plot_draws_points(scene)) {
        qb_bounds around;
        qb_cell_to_bounds(cell, &around);
        buffer_printf(out, "%.6f, %.6f", around.west, around.north);
    } else if (scene->op && scene->has_runs) {
        const unsigned levels = scene->deepest - cell.depth;
        const uint128 first = interleave(shift_up(cell.row, levels), shift_up(cell.col, levels));
        buffer_printf(out, "%s", index_phrase(first).text);
        if (levels > 0)
            buffer_printf(out, "-%s", index_phrase(first + last_curve_index(levels)).text);
    } else {
        buffer_add(out, plot_print_cell(scene, scene->labelled_in, cell));
    }
}

static void add_tooltip(const plot *scene, const plot_cell *item, buffer *out)
{
    add_name(scene, item->cell, out);
    if (scene->has_counts)
        buffer_printf(out,
                      scene->is_weighted ? ": count %s"
                      : item->count == 1 ? ": %s row"
                                         : ": %s rows",
                      svg_number(item->count, 15).text);
    if (scene->colored_by) {
        buffer_add(out, SPAN(", "));
        xml_add_text(out, buffer_span(&scene->value_name));
        buffer_printf(out, " %s", isnan(item->value) ? "empty" : svg_number(item->value, 15).text);
    }
    if (scene->labelled_in->omits_depth)
        buffer_printf(out, " (depth %u)", item->cell.depth);
}

static void draw_cell(const canvas *page, const plot_cell *item)
{
    const plot *scene = page->scene;
    buffer *out = page->out;
    page_area place;
    if (!view_clip_cell(&page->view, item->cell, &place))
        return;
    if (plot_draws_points(scene))
        place = (page_area){area_middle(place).x, area_middle(place).y, 0, 0};
    place = area_at_least(place, LEAST_SIDE + plot_draws_points(scene));
    const bool is_even = item->is_in_even_run && !plot_draws_ancestors(scene);
    const char *look = item->holds_others                ? "holder"
                       : place.width >= LEAST_EDGED_SIDE ? "edged"
                                                         : "";
    buffer_printf(out, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"", place.x,
                  place.y, place.width, place.height);
    if (is_even || look[0])
        buffer_printf(out, " class=\"%s%s\"", look, is_even ? " even" : "");
    if (item->holds_others)
        buffer_printf(out, " stroke-width=\"%.2f\"",
                      fmin(1.5, fmax(place.width, place.height) / 80));
    if (scene->has_counts && !item->holds_others)
        buffer_printf(out, " fill=\"%s\"", color_of(&page->scale, item->value).text);
    buffer_add(out, SPAN("><title>"));
    add_tooltip(scene, item, out);
    buffer_add(out, SPAN("</title></rect>\n"));
}

/* Cells that are grown to be seen may overlap. Drawn row by row, each still shows as much as its
 * own size. Deeper ones go on top, and the edges of those that hold others go over them all. */
static int compare_layers(const void *left, const void *right)
{
    const plot_cell *a = *(const plot_cell *const *)left, *b = *(const plot_cell *const *)right;
    if (a->holds_others != b->holds_others)
        return a->holds_others - b->holds_others;
    if (a->cell.depth != b->cell.depth)
        return a->cell.depth - b->cell.depth;
    if (a->cell.row != b->cell.row)
        return a->cell.row < b->cell.row ? -1 : 1;
    return (a->cell.col > b->cell.col) - (a->cell.col < b->cell.col);
}

void draw_cells(const canvas *page)
{
    const cell_table *cells = &page->scene->cells;
    const plot_cell **order = allocate(cells->count + 1, sizeof(const plot_cell *));
    for (size_t i = 0; i < cells->count; i++)
        order[i] = &cells->items[i];
    qsort(order, cells->count, sizeof(const plot_cell *), compare_layers);
    buffer_printf(page->out, "<g class=\"cells %s\" clip-path=\"url(#frame)\">\n",
                  page->scene->has_counts          ? "heat"
                  : plot_draws_points(page->scene) ? "points"
                                                   : "plain");
    for (size_t i = 0; i < cells->count; i++)
        draw_cell(page, order[i]);
    buffer_add(page->out, SPAN("</g>\n"));
    free(order);
}

/* The label goes at the top of the cell if a curve runs through its middle. */
static void draw_label(const canvas *page, qb_cell cell, span text, bool is_light)
{
    page_area place;
    if (!view_clip_cell(&page->view, cell, &place))
        return;
    /* Large labels would hide a shape's edges. */
    const plot *scene = page->scene;
    const double room = place.width * (scene->region || scene->shapes.kept > 0 ? 0.8 : 1.4);
    const double size =
        fmin(fmin(18, fmin(place.width, place.height) / 3), room / svg_letters(text));
    page_point at = area_middle(place);
    at.y = scene->curve_depth > 0 ? place.y + size * 1.15 : at.y + size * 0.35;
    if (size >= 7.5)
        svg_sized_text(page->out, is_light ? "light" : "dark", at, size, text);
}

/* A diagram shows only the end of a long quadkey or quadrant, which is where neighbours differ. */
static void draw_name(const canvas *page, qb_cell cell, buffer *name)
{
    const plot *scene = page->scene;
    name->size = 0;
    add_name(scene, cell, name);
    if (plot_is_diagram(scene) && notation_hides_root(scene->labelled_in) && name->size > 6)
        draw_label(page, cell,
                   span_of(phrase_of(ELLIPSIS "%.3s", name->data + name->size - 3).text), false);
    else
        draw_label(page, cell, buffer_span(name), false);
}

void draw_labels(const canvas *page)
{
    const plot *scene = page->scene;
    buffer name = {0};
    buffer_add(page->out, SPAN("<g class=\"labels\">\n"));
    for (size_t i = 0; i < scene->cells.count && !plot_draws_points(scene); i++) {
        const plot_cell *item = &scene->cells.items[i];
        const bool is_on_curve = scene->curve_depth > 0 && item->cell.depth == scene->curve_depth;
        if (item->holds_others || (is_on_curve && scene->curve == scene->labelled_in))
            continue;
        if (!scene->has_counts)
            draw_name(page, item->cell, &name);
        else if (!isnan(item->value) &&
                 view_cell(&page->view, item->cell).width >= LEAST_VALUED_SIDE)
            draw_label(page, item->cell, span_of(svg_number(item->value, 3).text),
                       color_of(&page->scale, item->value).is_dark);
    }
    size_t count;
    const plot_mark *queries = plot_queries(scene, &count);
    for (const plot_mark *each = queries; count > 0; each++, count--)
        if (mark_is_move(each))
            draw_name(page, each->cell, &name);
    buffer_add(page->out, SPAN("</g>\n"));
    buffer_free(&name);
}
