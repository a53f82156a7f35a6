/* Draws the cells of a plot, with their colours, tooltips and labels, and a heat map's legend. */
#include "plot/canvas.h"

#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STOPS = 5 };

/* Lightness falls steadily from yellow to purple, so the order survives any colour blindness and
 * the highest values stand out on white. */
static const double rising[STOPS][3] = {
    {240, 200, 30}, {94, 201, 98}, {33, 145, 140}, {59, 82, 139}, {68, 1, 84}};

/* Blue, pale yellow and red, which colour-blind readers can also tell apart. */
static const double diverging[STOPS][3] = {
    {40, 80, 160}, {125, 180, 215}, {245, 232, 170}, {240, 140, 80}, {170, 20, 40}};

/* Values are skewed if the largest in size is this many times the middle one. */
enum { SKEW = 10 };

/* A scale diverges if its shorter side of 0 is at least this part of the longer. */
static const double least_balance = 0.25;

static double stretch(const color_scale *self, double value)
{
    /* Halved, so that the difference of any two is finite. */
    return self->kind == SCALE_LINEAR ? value / 2
           : self->kind == SCALE_LOG  ? log(value)
                                      : asinh(value / self->unit);
}

static int compare_sizes(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

color_scale color_scale_fit(const cell_table *cells)
{
    color_scale self = {.least = NAN, .most = NAN, .is_whole = true};
    double *sizes = allocate(cells->count + 1, sizeof *sizes);
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const double value = cells->items[i].value;
        if (cells->items[i].holds_others)
            continue;
        self.has_missing |= isnan(value);
        self.is_whole &= isnan(value) || value == floor(value);
        self.least = fmin(self.least, value);
        self.most = fmax(self.most, value);
        if (fabs(value) > 0)
            sizes[count++] = fabs(value);
    }
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    if (count > 0 && sizes[count - 1] / SKEW >= sizes[(count - 1) / 2]) {
        self.kind = self.least > 0 ? SCALE_LOG : SCALE_SIGNED_LOG;
        self.unit = fmax(sizes[count / 10], sizes[count - 1] * 1e-15);
    }
    free(sizes);
    const double below = -stretch(&self, self.least), above = stretch(&self, self.most);
    self.is_diverging =
        self.least < 0 && self.most > 0 && fmin(below, above) >= least_balance * fmax(below, above);
    return self;
}

/* From 0 for the least value to 1 for the most, and back. */
static double color_scale_share(const color_scale *self, double value)
{
    const double from = stretch(self, self->least), range = stretch(self, self->most) - from;
    return range > 0 ? (stretch(self, value) - from) / range : 0.5;
}

static double color_scale_value(const color_scale *self, double share)
{
    const double at = stretch(self, self->least) * (1 - share) + stretch(self, self->most) * share;
    return self->kind == SCALE_LINEAR ? at * 2
           : self->kind == SCALE_LOG  ? exp(at)
                                      : sinh(at) * self->unit;
}

typedef struct {
    char text[sizeof "#rrggbb"];
    bool is_dark;
} color;

static color color_of(const color_scale *scale, double value)
{
    if (isnan(value))
        return (color){"#b0b0b0", false};
    const double share =
        scale->is_diverging
            ? 0.5 + stretch(scale, value) / stretch(scale, fmax(-scale->least, scale->most)) / 2
            : color_scale_share(scale, value);
    const double(*stops)[3] = scale->is_diverging ? diverging : rising;
    const double place = fmin(fmax(share, 0), 1) * (STOPS - 1);
    const size_t below = smaller((size_t)place, STOPS - 2);
    uint8_t parts[3];
    for (size_t i = 0; i < 3; i++)
        parts[i] = (uint8_t)lround(stops[below][i] + (stops[below + 1][i] - stops[below][i]) *
                                                         (place - (double)below));
    color found = {.is_dark = 0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2] < 125};
    snprintf(found.text, sizeof found.text, "#%02x%02x%02x", parts[0], parts[1], parts[2]);
    return found;
}

enum { BAR_WIDTH = 384, BAR_HEIGHT = 14, BAR_STEPS = 64, SWATCH_WIDTH = 28 };

/* Draws a tick, unless it is off the bar or its label would touch an earlier one. */
static void offer_tick(const canvas *page, page_area bar, double value)
{
    const color_scale *scale = &page->scale;
    if (value < scale->least || value > scale->most)
        return;
    const phrase text = svg_number(value, 4);
    const double x = bar.x + bar.width * color_scale_share(scale, value);
    const double width = 7 * (double)strlen(text.text) + 14;
    const page_area place = {x - width / 2, bar.y + BAR_HEIGHT, width, 4};
    if (!take_room(page, place))
        return;
    svg_rule(page->out, place, true, x, "level2");
    svg_text(page->out, "across", (page_point){x, place.y + 16}, TICK_SIZE, span_of(text.text));
}

static void offer_round_ticks(const canvas *page, page_area bar)
{
    enum { MOST_STEPS = 8 };
    const color_scale *scale = &page->scale;
    if (scale->kind == SCALE_LINEAR) {
        double step = round_step(scale->most / MOST_STEPS - scale->least / MOST_STEPS);
        if (scale->is_whole)
            step = fmax(step, 1);
        for (unsigned i = 0; i <= MOST_STEPS && step > 0; i++)
            offer_tick(page, bar, (ceil(scale->least / step) + i) * step);
        return;
    }
    const int highest = (int)log10(fmax(-scale->least, scale->most));
    const int lowest = (int)ceil(log10(scale->kind == SCALE_LOG ? scale->least : scale->unit));
    for (int power = highest; power >= lowest; power--) {
        offer_tick(page, bar, pow(10, power));
        offer_tick(page, bar, -pow(10, power));
    }
}

static void draw_swatch(const canvas *page, page_area place, double value)
{
    svg_panel(page->out, place, phrase_of("fill=\"%s\"", color_of(&page->scale, value).text).text);
}

static void draw_bar(const canvas *page, page_area bar)
{
    const color_scale *scale = &page->scale;
    for (unsigned i = 0; i < BAR_STEPS; i++)
        draw_swatch(page,
                    (page_area){bar.x + bar.width * i / BAR_STEPS, bar.y, bar.width / BAR_STEPS,
                                bar.height},
                    color_scale_value(scale, (i + 0.5) / BAR_STEPS));
    offer_tick(page, bar, scale->least);
    offer_tick(page, bar, scale->most);
    offer_tick(page, bar, 0);
    offer_round_ticks(page, bar);
}

static void draw_labelled_swatch(const canvas *page, page_area swatch, double value)
{
    draw_swatch(page, swatch, value);
    svg_note(page->out, swatch.x + swatch.width + 8, swatch.y + 12,
             isnan(value) ? (phrase){"no value"} : svg_number(value, 15));
}

void draw_legend(const canvas *page)
{
    const color_scale *scale = &page->scale;
    const page_area frame = page->view.frame;
    page_area place = {frame.x, frame.y + frame.height + 56, SWATCH_WIDTH, BAR_HEIGHT};
    buffer_add(page->out, SPAN("<g class=\"legend\" shape-rendering=\"crispEdges\">\n"));
    svg_note(page->out, place.x, place.y - 8,
             phrase_of("%s%s", page->scene->value_name.text,
                       scale->kind == SCALE_LINEAR ? "" : " (log scale)"));
    if (scale->least < scale->most)
        draw_bar(page, (page_area){place.x, place.y, BAR_WIDTH, BAR_HEIGHT});
    else if (!isnan(scale->least))
        draw_labelled_swatch(page, place, scale->least);
    place.x += isnan(scale->least) ? 0 : BAR_WIDTH + 48;
    if (scale->has_missing)
        draw_labelled_swatch(page, place, NAN);
    buffer_add(page->out, SPAN("</g>\n"));
}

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
    const index_run run = run_under(cell, scene->deepest);
    return phrase_of(run.first < run.last ? "%s-%s" : "%s", index_phrase(run.first).text,
                     index_phrase(run.last).text);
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
        xml_add_text(out, span_of(scene->value_name.text));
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
    const plot_cell *a = left, *b = right;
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
    if (cells->count > 1)
        qsort(cells->items, cells->count, sizeof *cells->items, compare_layers);
    buffer_printf(page->out, "<g class=\"cells %s\" clip-path=\"url(#frame)\">\n",
                  page->scene->has_counts          ? "heat"
                  : plot_draws_points(page->scene) ? "points"
                                                   : "plain");
    for (size_t i = 0; i < cells->count; i++)
        draw_cell(page, &cells->items[i]);
    buffer_add(page->out, SPAN("</g>\n"));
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

/* Writes a text over or under a cell. The side away from the frame's middle is tried first, as
 * arrows seldom go there. */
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
    const bool explains = scene->has_moves || scene->curve;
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
