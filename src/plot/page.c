/* The whole page of a plot: its style, its heading, and each layer in turn. */
#include "plot/draw.h"

#include <math.h>

/* The colours are from the Okabe-Ito set, which colour-blind readers can tell apart. */
static const char style[] =
    "<style>\n"
    "text{font-family:system-ui,sans-serif;fill:#222}\n"
    ".title{font-size:20px;font-weight:600}\n"
    ".note{font-size:13px;fill:#555}\n"
    ".across,.down{font-size:11px;fill:#666;text-anchor:middle}\n"
    ".down{text-anchor:end}\n"
    ".labels text,.index{text-anchor:middle;pointer-events:none}\n"
    ".labels text{stroke:#fff;stroke-opacity:.7;stroke-width:3;paint-order:stroke;"
    "stroke-linejoin:round}\n"
    ".labels .light{fill:#fff;stroke:none}\n"
    ".index{font-size:10px;fill:#444}\n"
    ".large{font-size:16px}\n"
    ".grid{fill:none;stroke:#e2e2e2}\n"
    ".plain rect{fill:#56b4e9;fill-opacity:.6}\n"
    ".plain .even{fill:#e69f00}\n"
    ".edged{stroke:#fff}\n"
    ".origin{fill:none;stroke:#222;stroke-width:1.5;pointer-events:all}\n"
    ".box{fill:none;stroke:#222;stroke-width:2;stroke-dasharray:7 4}\n"
    ".curve{fill:none;stroke:#999;stroke-width:1.5;stroke-linejoin:round}\n"
    ".move{stroke:#0072b2;stroke-width:2;marker-end:url(#arrow)}\n"
    ".off-grid{stroke:#d55e00;stroke-width:2;stroke-dasharray:5 3;marker-end:url(#cross)}\n"
    "</style>\n"
    "<defs>\n"
    "<marker id=\"arrow\" refX=\"5\" refY=\"3\" markerWidth=\"6\" markerHeight=\"6\" "
    "orient=\"auto\"><path d=\"M0 0L6 3L0 6z\" fill=\"#0072b2\"/></marker>\n"
    "<marker id=\"cross\" refX=\"4\" refY=\"4\" markerWidth=\"8\" markerHeight=\"8\">"
    "<path d=\"M1 1L7 7M7 1L1 7\" stroke=\"#d55e00\" stroke-width=\"1.3\"/></marker>\n"
    "</defs>\n";

static void describe_cells(const plot *scene, buffer *note)
{
    unsigned least = QB_MAX_DEPTH, most = 0;
    for (size_t i = 0; i < scene->cells.count; i++) {
        least = (unsigned)smaller(least, scene->cells.items[i].cell.depth);
        most = (unsigned)larger(most, scene->cells.items[i].cell.depth);
    }
    if (scene->op)
        buffer_printf(note, "%s: ", scene->op->name);
    if (scene->has_runs)
        buffer_printf(note, "%s in alternating colours, drawn as ",
                      counted(scene->runs, "run").text);
    buffer_printf(note, "%s", counted(scene->cells.count, "cell").text);
    if (least == most)
        buffer_printf(note, " at depth %u", most);
    else if (least < most)
        buffer_printf(note, " at depths %u to %u", least, most);
    if (scene->depth_limit < scene->deepest)
        buffer_printf(note, "; these are ancestors, as there are more than 65,536 cells");
}

static void describe_queries(const plot *scene, buffer *note)
{
    static const char *const legends[] = {[MARK_ORIGIN] = "outline: a query's cell",
                                          [MARK_MOVE] = "arrow: a move",
                                          [MARK_OFF_GRID] = "cross: a move off the grid",
                                          [MARK_BOX] = "dashed line: the box"};
    size_t count;
    const plot_mark *queries = plot_queries(scene, &count);
    unsigned kinds = 0;
    for (size_t i = 0; i < count; i++)
        kinds |= 1U << queries[i].kind;
    for (mark_kind kind = MARK_ORIGIN; kind <= MARK_BOX; kind++)
        if (kinds >> kind & 1)
            buffer_add_listed(note, legends[kind]);
    if (scene->curve)
        buffer_add_listed(note, phrase_of("grey line: the %s curve at depth %u", scene->curve->name,
                                          scene->curve_depth)
                                    .text);
    if (scene->query_count > count)
        buffer_printf(note, " (the first %zu of %s queries)", count,
                      grouped(scene->query_count).text);
}

static void draw_heading(const canvas *page)
{
    const double left = page->view.frame.x;
    const span title = buffer_span(&page->scene->title);
    buffer note = {0};
    svg_text(page->out, "title", left, 30, title.size > 0 ? title : SPAN("quadbatch"));
    describe_cells(page->scene, &note);
    svg_text(page->out, "note", left, 51, buffer_span(&note));
    note.size = 0;
    describe_queries(page->scene, &note);
    svg_text(page->out, "note", left, 69, buffer_span(&note));
    buffer_free(&note);
}

void plot_draw(plot *self, buffer *out)
{
    cell_table_sort(&self->cells);
    const canvas page = {self, view_fit(self), out};
    const area frame = page.view.frame;
    const area paper = {0, 0, 900, ceil(frame.y + frame.height) + (self->has_counts ? 100 : 44)};
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\">\n%s",
                  paper.width, paper.height, paper.width, paper.height, style);
    svg_panel(out, paper, "fill=\"#fff\"");
    draw_heading(&page);
    draw_axes(&page);
    draw_cells(&page);
    draw_queries(&page);
    draw_labels(&page);
    buffer_add(out, SPAN("</svg>\n"));
}
