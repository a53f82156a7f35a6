/* The whole page of a plot: its style, its heading, and each layer in turn. */
#include "plot/draw/canvas.h"

#include <math.h>

/* Room for a legend, beside a narrow frame. */
enum { LEAST_MAP_WIDTH = 640 };

/* The colours are from the Okabe-Ito set, which colour-blind readers can tell apart. */
static const char style[] =
    "<style>\n"
    "text{font-family:system-ui,sans-serif;fill:#222}\n"
    ".title{font-weight:600}\n"
    ".note{font-size:13px;fill:#555}\n"
    ".across,.down{font-size:11px;fill:#666;text-anchor:middle}\n"
    ".down{text-anchor:end}\n"
    ".labels text,.quadrant,.chosen,.caption{text-anchor:middle;pointer-events:none}\n"
    ".labels text{stroke:#fff;stroke-opacity:.7;stroke-width:3;paint-order:stroke;"
    "stroke-linejoin:round}\n"
    ".labels .light{fill:#fff;stroke:none}\n"
    ".quadrant{fill:#6b6b6b}\n"
    ".chosen{font-weight:600}\n"
    ".grid{fill:none;stroke:#000;stroke-opacity:.11}\n"
    ".level1{fill:none;stroke:#444;stroke-width:2.5}\n"
    ".level2{fill:none;stroke:#000;stroke-opacity:.4;stroke-width:1.5}\n"
    ".level3{fill:none;stroke:#000;stroke-opacity:.23}\n"
    ".here{fill:#d55e00;fill-opacity:.6;stroke:#d55e00;stroke-width:2}\n"
    ".plain rect{fill:#56b4e9;fill-opacity:.6}\n"
    ".plain .even{fill:#e69f00}\n"
    ".edged{stroke:#fff}\n"
    ".cells .holder{fill:none;stroke:#003f63}\n"
    ".origin{fill:none;stroke:#222;stroke-width:1.5;pointer-events:all}\n"
    ".origin.start{fill:#e69f00;fill-opacity:.4}\n"
    ".box{fill:none;stroke:#222;stroke-width:2;stroke-dasharray:7 4}\n"
    ".points rect{fill:#0072b2;fill-opacity:.8}\n"
    ".land{fill:#ececec}\n"
    ".border{fill:none;stroke:#444;stroke-opacity:.55;stroke-width:.5}\n"
    ".shape{fill:none;stroke:#222;stroke-width:1.2}\n"
    ".border,.shape{stroke-linejoin:round;stroke-linecap:round;pointer-events:none}\n"
    ".dots{stroke-width:5}\n"
    ".curve{fill:none;stroke:#0072b2;stroke-opacity:.7;stroke-width:1.5;stroke-linejoin:round}\n"
    ".move{stroke:#0072b2;stroke-width:2;marker-end:url(#arrow)}\n"
    ".off-grid{stroke:#d55e00;stroke-width:2;stroke-dasharray:5 3;marker-end:url(#cross)}\n"
    "</style>\n"
    "<defs>\n"
    "<marker id=\"arrow\" refX=\"5\" refY=\"3\" markerWidth=\"6\" markerHeight=\"6\" "
    "orient=\"auto\"><path d=\"M0 0L6 3L0 6z\" fill=\"#0072b2\"/></marker>\n"
    "<marker id=\"cross\" refX=\"4\" refY=\"4\" markerWidth=\"8\" markerHeight=\"8\">"
    "<path d=\"M1 1L7 7M7 1L1 7\" stroke=\"#d55e00\" stroke-width=\"1.3\"/></marker>\n"
    "</defs>\n";

/* A pixel has one colour, so a heat map's cells are merged until each fills one. That may change
 * the view. */
static view fit_view_and_cells(plot *self)
{
    for (;;) {
        plot_settle(self);
        const view fitted = view_fit(self);
        const unsigned drawn = plot_grid_depth(self);
        unsigned depth = drawn;
        while (self->has_counts && view_cell(&fitted, (qb_cell){.depth = (uint8_t)depth}).width < 1)
            depth--;
        if (depth == drawn)
            return fitted;
        self->had_specks = true;
        plot_merge_cells(self, depth);
    }
}

void plot_draw(plot *self, buffer *out)
{
    const view fitted = fit_view_and_cells(self);
    buffer layers = {0};
    canvas page = {self, fitted, color_scale_fit(&self->cells), &layers};
    const page_area *frame = &page.view.frame;
    const double width = fmax(plot_is_diagram(self) ? 0 : LEAST_MAP_WIDTH,
                              ceil(frame->x + frame->width + side_panel_width(&page)) + 24);
    draw_heading(&page, width);
    buffer_add(&layers, SPAN("<clipPath id=\"frame\">"));
    svg_panel(&layers, *frame, "");
    buffer_add(&layers, SPAN("</clipPath>\n"));
    draw_land(&page);
    draw_axes(&page);
    draw_cells(&page);
    draw_shapes(&page);
    draw_quadrants(&page);
    draw_curve(&page);
    draw_queries(&page);
    draw_labels(&page);
    draw_side_panel(&page);
    if (self->has_counts)
        draw_legend(&page);
    const double height = ceil(frame->y + fmax(frame->height, side_panel_width(&page))) +
                          (self->has_counts ? 100 : 32);
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\">\n%s",
                  width, height, width, height, style);
    /* Its own paper keeps it readable on a dark page. */
    svg_panel(out, (page_area){0, 0, width, height}, "fill=\"#fff\"");
    buffer_add(out, buffer_span(&layers));
    buffer_add(out, SPAN("</svg>\n"));
    buffer_free(&layers);
}
