#include "plot/draw/canvas.h"

#include "text/memory.h"

#include <math.h>

enum { BAR_WIDTH = 384, BAR_HEIGHT = 14, BAR_STEPS = 64, SWATCH_WIDTH = 28, MOST_TICKS = 16 };

typedef struct {
    const canvas *page;
    page_area bar;
    page_area taken[MOST_TICKS]; /* by the ticks so far */
    size_t count;
} legend;

/* Unless it is off the bar, or its label would touch an earlier one. */
static void offer_tick(legend *self, double value)
{
    const color_scale *scale = &self->page->scale;
    if (value < scale->least || value > scale->most || self->count == MOST_TICKS)
        return;
    const phrase text = svg_number(value, 4);
    const double x = self->bar.x + self->bar.width * color_scale_share(scale, value);
    const double width = 7 * (double)strlen(text.text) + 14;
    const page_area place = {x - width / 2, self->bar.y + BAR_HEIGHT, width, 4};
    for (size_t i = 0; i < self->count; i++)
        if (fabs(area_middle(self->taken[i]).x - x) < (self->taken[i].width + width) / 2)
            return;
    self->taken[self->count++] = place;
    svg_rule(self->page->out, place, true, x, "level2");
    svg_text(self->page->out, "across", x, place.y + 16, span_of(text.text));
}

static void offer_round_ticks(legend *self)
{
    enum { MOST_STEPS = 8 };
    const color_scale *scale = &self->page->scale;
    if (scale->kind == SCALE_LINEAR) {
        double step = round_step(scale->most / MOST_STEPS - scale->least / MOST_STEPS);
        if (scale->is_whole)
            step = fmax(step, 1);
        for (unsigned i = 0; i <= MOST_STEPS && step > 0; i++)
            offer_tick(self, (ceil(scale->least / step) + i) * step);
        return;
    }
    const int highest = (int)log10(fmax(-scale->least, scale->most));
    const int lowest = (int)ceil(log10(scale->kind == SCALE_LOG ? scale->least : scale->unit));
    for (int power = highest; power >= lowest; power--) {
        offer_tick(self, pow(10, power));
        offer_tick(self, -pow(10, power));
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
    legend ticks = {.page = page, .bar = bar};
    offer_tick(&ticks, scale->least);
    offer_tick(&ticks, scale->most);
    offer_tick(&ticks, 0);
    offer_round_ticks(&ticks);
}

static void draw_key(const canvas *page, page_area swatch, double value, const char *text)
{
    draw_swatch(page, swatch, value);
    svg_text(page->out, "note", swatch.x + swatch.width + 8, swatch.y + 12, span_of(text));
}

void draw_legend(const canvas *page)
{
    const color_scale *scale = &page->scale;
    const page_area frame = page->view.frame;
    page_area place = {frame.x, frame.y + frame.height + 56, SWATCH_WIDTH, BAR_HEIGHT};
    buffer title = {0};
    buffer_add(&title, buffer_span(&page->scene->value_name));
    if (scale->kind != SCALE_LINEAR)
        buffer_add(&title, SPAN(" (log scale)"));
    buffer_add(page->out, SPAN("<g class=\"legend\" shape-rendering=\"crispEdges\">\n"));
    svg_text(page->out, "note", place.x, place.y - 8, buffer_span(&title));
    if (scale->least < scale->most)
        draw_bar(page, (page_area){place.x, place.y, BAR_WIDTH, BAR_HEIGHT});
    else if (!isnan(scale->least))
        draw_key(page, place, scale->least, svg_number(scale->least, 15).text);
    place.x += isnan(scale->least) ? 0 : BAR_WIDTH + 48;
    if (scale->has_missing)
        draw_key(page, place, NAN, "no value");
    buffer_add(page->out, SPAN("</g>\n"));
    buffer_free(&title);
}
