#include "plot/draw.h"

#include "text/memory.h"
#include "text/print.h"

#include <math.h>

/* Smaller cells are drawn at this size, so that none is lost to sight. */
static const double least_side = 3;

/* Lightness falls steadily from yellow to purple, so the order survives any colour blindness and
 * the busiest cells stand out on white. */
static phrase heat_colour(double heat)
{
    static const double stops[][3] = {
        {240, 200, 30}, {94, 201, 98}, {33, 145, 140}, {59, 82, 139}, {68, 1, 84}};
    const size_t steps = COUNT_OF(stops) - 1;
    const double place = heat * (double)steps;
    const size_t below = smaller((size_t)place, steps - 1);
    unsigned parts[3];
    for (size_t i = 0; i < 3; i++)
        parts[i] = (unsigned)lround(stops[below][i] + (stops[below + 1][i] - stops[below][i]) *
                                                          (place - (double)below));
    return phrase_of("#%02x%02x%02x", parts[0], parts[1], parts[2]);
}

static uint64_t heaviest(const plot *scene)
{
    uint64_t most = 1;
    for (size_t i = 0; i < scene->cells.count; i++)
        most = larger(most, scene->cells.items[i].count);
    return most;
}

/* On a log scale, since a few cells often hold most rows. */
static double heat_of(uint64_t weight, uint64_t most)
{
    return most == 1 ? 0.5 : log((double)weight) / log((double)most);
}

static void draw_legend(const canvas *page, uint64_t most)
{
    enum { STEPS = 64 };
    const page_area frame = page->view.frame;
    const page_area bar = {frame.x, frame.y + frame.height + 56, 384, 14};
    buffer_add(page->out, SPAN("<g class=\"legend\" shape-rendering=\"crispEdges\">\n"));
    svg_text(page->out, "note", bar.x, bar.y - 8, SPAN("rows in a cell (log scale)"));
    for (unsigned i = 0; i < STEPS; i++)
        svg_panel(
            page->out,
            (page_area){bar.x + bar.width * i / STEPS, bar.y, bar.width / STEPS, bar.height},
            phrase_of("fill=\"%s\"", heat_colour(most == 1 ? 0.5 : i / (STEPS - 1.0)).text).text);
    const size_t stride = most > 1000000 ? 3 : 1;
    for (size_t i = 0; i < COUNT_OF(powers_of_ten) && most > 1; i += stride)
        if (heat_of(powers_of_ten[i], most) < 0.87)
            svg_text(page->out, "across", bar.x + bar.width * heat_of(powers_of_ten[i], most),
                     bar.y + 28, span_of(grouped(powers_of_ten[i]).text));
    svg_text(page->out, "across", bar.x + bar.width, bar.y + 28, span_of(grouped(most).text));
    buffer_add(page->out, SPAN("</g>\n"));
}

/* A run's cell is named by the indexes that it holds. */
static void add_name(const plot *scene, qb_cell cell, buffer *out)
{
    if (scene->op && scene->has_runs) {
        const unsigned levels = scene->deepest - cell.depth;
        const uint128 first = interleave(shift_up(cell.row, levels), shift_up(cell.col, levels));
        buffer_printf(out, "%s", index_phrase(first).text);
        if (levels > 0)
            buffer_printf(out, "-%s", index_phrase(first + last_curve_index(levels)).text);
    } else {
        buffer_add(out, plot_print_cell(scene, scene->labelled_in, cell));
    }
}

static void draw_cell(const canvas *page, const plot_cell *entry, uint64_t most)
{
    const plot *scene = page->scene;
    buffer *out = page->out;
    const qb_cell cell = entry->cell;
    const page_area place = view_cell(&page->view, cell);
    const double side = fmax(place.width, least_side), shift = (side - place.width) / 2;
    const bool is_even = !plot_draws_ancestors(scene) && entry->is_in_even_run;
    buffer_printf(out, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"",
                  place.x - shift, place.y - shift, side, side);
    if (is_even || side >= 7)
        buffer_printf(out, " class=\"%s%s\"", side >= 7 ? "edged" : "", is_even ? " even" : "");
    if (scene->has_counts)
        buffer_printf(out, " fill=\"%s\"", heat_colour(heat_of(entry->count, most)).text);
    buffer_add(out, SPAN("><title>"));
    add_name(scene, cell, out);
    if (scene->has_counts)
        buffer_printf(out, ": %s", counted(entry->count, "row").text);
    if (scene->labelled_in->omits_depth)
        buffer_printf(out, " (depth %u)", cell.depth);
    buffer_add(out, SPAN("</title></rect>\n"));
}

void draw_cells(const canvas *page)
{
    const plot *scene = page->scene;
    const uint64_t most = heaviest(scene);
    buffer_printf(page->out, "<g class=\"cells %s\">\n", scene->has_counts ? "heat" : "plain");
    for (size_t i = 0; i < scene->cells.count; i++)
        draw_cell(page, &scene->cells.items[i], most);
    buffer_add(page->out, SPAN("</g>\n"));
    if (scene->has_counts)
        draw_legend(page, most);
}

/* Above the middle if a curve goes through there. A diagram gives the end of a long name, which is
 * where neighbours differ. */
static void draw_label(const canvas *page, qb_cell cell, span text, bool is_light)
{
    const page_area place = view_cell(&page->view, cell);
    const bool is_cut = plot_is_diagram(page->scene) && text.size > 6 &&
                        notation_hides_root(page->scene->labelled_in);
    const phrase label = is_cut ? phrase_of(ELLIPSIS "%.3s", text.data + text.size - 3)
                                : phrase_of("%.*s", (int)text.size, text.data);
    const double size =
        fmin(fmin(18, place.width / 3), place.width * 1.4 / (is_cut ? 5 : (double)text.size));
    page_point at = area_middle(place);
    at.y = page->scene->curve_depth > 0 ? place.y + size * 1.15 : at.y + size * 0.35;
    if (size >= 7.5)
        svg_sized_text(page->out, is_light ? "light" : "dark", at, size, span_of(label.text));
}

void draw_labels(const canvas *page)
{
    const plot *scene = page->scene;
    const uint64_t most = heaviest(scene);
    buffer text = {0};
    buffer_add(page->out, SPAN("<g class=\"labels\">\n"));
    for (size_t i = 0; i < scene->cells.count; i++) {
        const plot_cell *entry = &scene->cells.items[i];
        /* The curve has its own labels. */
        if (scene->curve == scene->labelled_in && scene->curve_depth > 0 &&
            entry->cell.depth == scene->curve_depth)
            continue;
        text.size = 0;
        if (scene->has_counts)
            buffer_printf(&text, "%s", grouped(entry->count).text);
        else
            add_name(scene, entry->cell, &text);
        draw_label(page, entry->cell, buffer_span(&text),
                   scene->has_counts && heat_of(entry->count, most) > 0.4);
    }
    size_t count;
    const plot_mark *queries = plot_queries(scene, &count);
    for (const plot_mark *each = queries; count > 0; each++, count--)
        if (each->kind == MARK_MOVE || each->kind == MARK_OFF_GRID)
            draw_label(page, each->cell, plot_print_cell(scene, scene->labelled_in, each->cell),
                       false);
    buffer_add(page->out, SPAN("</g>\n"));
    buffer_free(&text);
}
