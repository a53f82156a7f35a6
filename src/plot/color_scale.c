/* A heat map's colours, and the legend that explains them. */
#include "plot/canvas.h"

#include "text/memory.h"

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

color color_of(const color_scale *scale, double value)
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
    const span name = buffer_span(&page->scene->value_name);
    page_area place = {frame.x, frame.y + frame.height + 56, SWATCH_WIDTH, BAR_HEIGHT};
    buffer_add(page->out, SPAN("<g class=\"legend\" shape-rendering=\"crispEdges\">\n"));
    svg_note(page->out, place.x, place.y - 8,
             phrase_of("%.*s%s", (int)smaller(name.size, 200), name.data,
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
