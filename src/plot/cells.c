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
static phrase cell_name(const plot *scene, qb_cell cell, const notation *in)
{
    if (plot_draws_points(scene)) {
        qb_bounds around;
        qb_cell_to_bounds(cell, &around);
        return phrase_of("%.6f, %.6f", around.west, around.north);
    }
    if (!scene->op || !scene->has_runs)
        return plot_print_cell(scene, in, cell);
    const unsigned levels = scene->deepest - cell.depth;
    const uint128 first = interleave(shift_up(cell.row, levels), shift_up(cell.col, levels));
    return phrase_of(levels > 0 ? "%s-%s" : "%s", index_phrase(first).text,
                     index_phrase(first + last_curve_index(levels)).text);
}

static void add_tooltip(const plot *scene, const plot_cell *item, buffer *out)
{
    buffer_add(out, span_of(cell_name(scene, item->cell, item->labelled_in).text));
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
    if (item->labelled_in->omits_depth)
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

/* Writes a text in a cell, or its short form if that is needed. False if neither can be read. */
static bool draw_inside(const canvas *page, page_area place, phrase text, phrase short_form,
                        const char *kind)
{
    /* Large labels would hide a shape's edges. */
    const plot *scene = page->scene;
    const double inset = place.width * (scene->region || scene->shapes.kept > 0 ? 0.22 : 0.02);
    const double size = fmin(18, fmin(place.width, place.height) / 3);
    /* A curve runs through the middle. */
    const page_area part = {place.x + inset, place.y, place.width - 2 * inset,
                            scene->curve_depth > 0 ? size * 1.6 : place.height};
    const bool is_long = 9 * svg_width(span_of(text.text)) > part.width;
    return draw_label(page, kind, part, size, is_long ? short_form : text);
}

/* Over or under a cell. The side away from the frame's middle is first, as arrows seldom go there.
 */
static void draw_beside(const canvas *page, page_area place, phrase text)
{
    enum { SIZE = 12, PITCH = 15, TRIES = 6 };
    const page_area frame = page->view.frame;
    const page_point middle = area_middle(place);
    /* A cell that has taken its own middle has been named already. */
    if (!take_room(page, (page_area){middle.x, middle.y, 1, 1}))
        return;
    if (SIZE * svg_width(span_of(text.text)) > frame.width / 2)
        text = svg_last_digits(text, 5, 3);
    const double width = SIZE * (svg_width(span_of(text.text)) + 1);
    const double x = fmax(frame.x, fmin(frame.x + frame.width - width, middle.x - width / 2));
    for (int i = 0, side = middle.y < area_middle(frame).y ? -1 : 1; i < TRIES; i++, side = -side) {
        const int line = 1 + i / 2;
        const double y = middle.y + side * (place.height / 2 + PITCH * line - 3);
        if (fabs(y - area_middle(frame).y) < (frame.height - SIZE) / 2 &&
            draw_label(page, "dark", (page_area){x, y, width, 0}, SIZE, text))
            return;
    }
}

/* A long name is cut to its end, which is where neighbours differ. */
static void draw_name(const canvas *page, qb_cell cell, const notation *in)
{
    enum { MOST_NAMED_BESIDE = 16 };
    const plot *scene = page->scene;
    page_area place;
    if (!view_clip_cell(&page->view, cell, &place))
        return;
    const bool explains = plot_has_moves_or_lookups(scene);
    const phrase name = cell_name(scene, cell, in);
    const phrase end = explains || !scene->is_on_map ? svg_last_digits(name, 5, 3) : name;
    if (!draw_inside(page, place, name, end, "dark") && explains &&
        larger(scene->cells.count, scene->query_count) <= MOST_NAMED_BESIDE)
        draw_beside(page, place, name);
}

/* A large value is shortened to three digits, as in 12.3M. */
static void draw_value(const canvas *page, const plot_cell *item)
{
    static const char *const units[] = {"", "k", "M", "G", "T"};
    page_area place;
    if (isnan(item->value) || view_cell(&page->view, item->cell).width < LEAST_VALUED_SIDE ||
        !view_clip_cell(&page->view, item->cell, &place))
        return;
    double scaled = item->value;
    size_t unit = 0;
    for (; fabs(scaled) >= 999.5 && fabs(item->value) < 999.5e12; unit++)
        scaled /= 1000;
    draw_inside(page, place, svg_number(item->value, 3), phrase_of("%.3g%s", scaled, units[unit]),
                color_of(&page->scale, item->value).is_dark ? "light" : "dark");
}

void draw_labels(const canvas *page)
{
    const plot *scene = page->scene;
    buffer_add(page->out, SPAN("<g class=\"labels\">\n"));
    for (size_t i = 0; i < scene->cells.count && !plot_draws_points(scene); i++) {
        const plot_cell *item = &scene->cells.items[i];
        const bool is_on_curve = scene->curve_depth > 0 && item->cell.depth == scene->curve_depth;
        if (item->holds_others || (is_on_curve && scene->curve == item->labelled_in))
            continue;
        if (scene->has_counts)
            draw_value(page, item);
        else
            draw_name(page, item->cell, item->labelled_in);
    }
    for (size_t i = 0; i < scene->query_count; i++)
        if (mark_is_move(&scene->queries[i]))
            draw_name(page, scene->queries[i].cell, scene->queries[i].labelled_in);
    buffer_add(page->out, SPAN("</g>\n"));
}
