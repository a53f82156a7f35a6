/* The whole page of a plot: its heading, its axes, its style, and each layer in turn. */
#include "plot/canvas.h"

#include "text/memory.h"
#include "text/print.h"

#include <math.h>

enum { LINE_HEIGHT = 18, RIGHT_MARGIN = 12 };

static void describe_cells(const canvas *page, buffer *note)
{
    const plot *scene = page->scene;
    size_t outside = 0;
    double rows = 0;
    unsigned least = QB_MAX_DEPTH, most = 0;
    for (size_t i = 0; i < scene->cells.count; i++) {
        least = (unsigned)smaller(least, scene->cells.items[i].cell.depth);
        most = (unsigned)larger(most, scene->cells.items[i].cell.depth);
        rows += scene->cells.items[i].count;
        outside += !view_clip_cell(&page->view, scene->cells.items[i].cell, &(page_area){0});
    }
    if (scene->op)
        buffer_printf(note, "%s: ", scene->op->name);
    if (scene->has_unlisted && scene->cells.count == 0) {
        buffer_printf(note, "the cells are counted, not drawn; to see them, plot a cover");
        return;
    }
    if (scene->points > 0)
        buffer_printf(note, "%s%s", counted(scene->points, "point").text,
                      plot_draws_points(scene) ? "" : " in ");
    if (plot_draws_points(scene))
        return;
    /* A range of depths has each row at every depth. */
    if (scene->has_counts && !scene->is_weighted && scene->first_level == QB_MAX_DEPTH)
        buffer_printf(note, "%s in ", counted((uint64_t)rows, "row").text);
    if (scene->has_runs)
        buffer_printf(note, "%s in alternating colours, drawn as ",
                      counted(scene->runs, "run").text);
    if (scene->op && scene->has_moves)
        buffer_printf(note, "%s, ending in ", counted(scene->queries_offered, "move").text);
    buffer_printf(note, "%s", counted(scene->cells.count, "cell").text);
    if (least == most)
        buffer_printf(note, " at depth %u", most);
    else if (least < most)
        buffer_printf(note, " at depths %u to %u", least, most);
    if (scene->cells_were_too_small)
        buffer_printf(note, "; these are ancestors, as cells at depth %u are smaller than a pixel",
                      scene->deepest);
    else if (plot_draws_ancestors(scene))
        buffer_printf(note, "; these are ancestors, as there are more than %s",
                      counted(MAX_PLOT_CELLS, "cell").text);
    if (outside > 0)
        buffer_printf(note, "; the view leaves out %s", counted(outside, "far larger cell").text);
}

static void describe_queries(const plot *scene, buffer *note)
{
    static const char *const legends[] = {[MARK_ORIGIN] = "outline: a query's cell",
                                          [MARK_MOVE] = "arrow: a move",
                                          [MARK_OFF_GRID] = "cross: a move off the grid",
                                          [MARK_BOX] = "dashed line: the box"};
    unsigned kinds = 0;
    for (size_t i = 0; i < scene->query_count; i++)
        kinds |= 1U << scene->queries[i].kind;
    for (mark_kind kind = MARK_ORIGIN; kind <= MARK_BOX; kind++)
        if (kinds >> kind & 1)
            buffer_add_listed(note, legends[kind]);
    bool has_holder = false;
    for (size_t i = 0; i < scene->cells.count; i++)
        has_holder |= scene->cells.items[i].holds_others;
    if (has_holder)
        buffer_add_listed(note, "unfilled: a cell that holds others");
    if (scene->curve_depth > 0)
        buffer_printf(note, "%sline: the %s curve at depth %u", note->size > 0 ? ", " : "",
                      scene->curve->name, scene->curve_depth);
    if (scene->queries_offered > scene->query_count)
        buffer_printf(note, " (the first %zu of %s queries)", scene->query_count,
                      grouped(scene->queries_offered).text);
    if (scene->region)
        buffer_add_listed(note, "dark line: the region");
    if (scene->shapes.kept > 0)
        buffer_add_listed(note, "dark line: a shape");
    if (scene->shapes.offered > scene->shapes.kept)
        buffer_printf(note, " (the first %s of %s)", grouped(scene->shapes.kept).text,
                      grouped(scene->shapes.offered).text);
}

static void describe_grid(unsigned depth, buffer *note)
{
    const phrase side = depth <= 20 ? grouped(UINT64_C(1) << depth) : phrase_of("2^%u", depth);
    buffer_printf(note, "at depth %u, a grid of %s " TIMES " %s", depth, side.text, side.text);
}

/* The sum along one axis, and where it ends. */
static void describe_axis(const plot_mark *move, bool is_column, buffer *note)
{
    const qb_offset by = is_column ? move->dx : move->dy;
    const bool is_back = by.negative == is_column;
    const uint64_t from = is_column ? move->cell.col : move->cell.row;
    const uint64_t to = is_column ? move->other.col : move->other.row;
    const char *joint = (is_back ? from - to : to - from) == by.magnitude ? "="
                        : is_back                                         ? "is before"
                                                                          : "is past the last,";
    buffer_printf(note, is_column ? "; column %s" : "\nrow %s", index_phrase(from).text);
    if (by.magnitude > 0)
        buffer_printf(note, " %c %s", is_back ? '-' : '+', index_phrase(by.magnitude).text);
    if (is_column && move->wraps)
        buffer_printf(note, move->kind == MARK_MOVE ? " wraps round to %s" : " wraps round",
                      index_phrase(to).text);
    else if (by.magnitude > 0)
        buffer_printf(note, " %s %s", joint, index_phrase(to).text);
}

/* Writes the notes, a paragraph a line. Returns the answer, if the plot has just one. */
static phrase describe(const canvas *page, buffer *note)
{
    const plot *scene = page->scene;
    const plot_mark *move = plot_only_move(scene);
    const qb_cell *cell = plot_only_lookup(scene);
    if (move) {
        if (move->dx.magnitude > 0)
            buffer_printf(note, "%s %s%s ", grouped(move->dx.magnitude).text,
                          move->dx.negative ? "left" : "right",
                          move->dy.magnitude > 0 ? " and" : ",");
        if (move->dy.magnitude > 0)
            buffer_printf(note, "%s %s, ", grouped(move->dy.magnitude).text,
                          move->dy.negative ? "down" : "up");
        describe_grid(move->cell.depth, note);
        describe_axis(move, false, note);
        describe_axis(move, true, note);
        return phrase_of("%s " ARROW " %s",
                         plot_print_cell(scene, move->labelled_in, move->cell).text,
                         move_result(scene, move).text);
    }
    if (cell) {
        buffer_printf(note, "its place on the %s curve ",
                      scene->curve == &zorder_notation ? "Z-order" : "Hilbert");
        describe_grid(cell->depth, note);
        return phrase_of("row %s, column %s " ARROW " %s", index_phrase(cell->row).text,
                         index_phrase(cell->col).text,
                         plot_print_cell(scene, scene->curve, *cell).text);
    }
    buffer symbols = {0};
    describe_cells(page, note);
    describe_queries(scene, &symbols);
    buffer_printf(note, "\n%s", buffer_string(&symbols));
    buffer_free(&symbols);
    return (phrase){""};
}

/* Wrapped at spaces to fit `room`. */
static void draw_note(canvas *page, span rest, double room)
{
    page_area *frame = &page->view.frame;
    while (rest.data && rest.size > 0) {
        span line = {rest.data, 0}, word;
        for (span ahead = rest; span_split(&ahead, ' ', &word); rest = ahead) {
            const span longer = span_between(line.data, word.data + word.size);
            if (line.size > 0 && svg_width(longer) * NOTE_SIZE > room)
                break;
            line = longer;
        }
        svg_text(page->out, "note", (page_point){frame->x, frame->y + 3}, NOTE_SIZE, line);
        frame->y += LINE_HEIGHT;
    }
}

/* The title and the notes. It moves the view's frame down to make room for them. */
static void draw_heading(canvas *page, double paper_width)
{
    const plot *scene = page->scene;
    const double room = paper_width - page->view.frame.x - RIGHT_MARGIN;
    const double title_room = room / (1.2 * TITLE_SIZE); /* bold letters are wider */
    buffer note = {0};
    const phrase answer = describe(page, &note);
    span title = buffer_span(&scene->title);
    page->view.frame.y = 48;
    /* A short answer is the best title for a job that has no name. */
    if (title.size == 0 && svg_width(span_of(answer.text)) <= title_room)
        title = span_of(answer.text);
    else
        draw_note(page, span_of(answer.text), room);
    if (title.size == 0)
        title = span_of(answer.text[0] ? scene->op->name : "quadbatch");
    svg_text(page->out, "title", (page_point){page->view.frame.x, 30},
             fmax(NOTE_SIZE, TITLE_SIZE * fmin(1, title_room / svg_width(title))), title);
    for (span rest = buffer_span(&note), paragraph; span_split(&rest, '\n', &paragraph);)
        draw_note(page, paragraph, room);
    buffer_free(&note);
}

enum { MOST_GRID_LINES = 64, MOST_DEGREE_LINES = 8 };

static void draw_tick(const canvas *page, bool is_column, double at, phrase text)
{
    const page_area frame = page->view.frame;
    const page_point under = {at, frame.y + frame.height + 16}, beside = {frame.x - 6, at + 4};
    const double width = TICK_SIZE * svg_width(span_of(text.text));
    if (!is_column || take_room(page, (page_area){at - width / 2, under.y, width + 4, 1}))
        svg_text(page->out, is_column ? "across" : "down", is_column ? under : beside, TICK_SIZE,
                 span_of(text.text));
}

static bool is_in_frame(const canvas *page, bool is_column, double at)
{
    const page_area frame = page->view.frame;
    const double offset = at - (is_column ? frame.x : frame.y);
    return offset > -0.5 && offset < (is_column ? frame.width : frame.height) + 0.5;
}

/* Long numbers are given by their first or last digits, whichever differ from label to label. */
static phrase short_number(uint64_t number, uint64_t step)
{
    return number >= powers_of_ten[8] && step > number / 100
               ? phrase_of("%.3g", (double)number)
               : svg_last_digits(index_phrase(number), 8, 6);
}

static void draw_grid_axis(const canvas *page, bool is_column)
{
    const unsigned depth = plot_grid_depth(page->scene);
    const qb_cell first = view_corner(&page->view, false, depth),
                  last = view_corner(&page->view, true, depth);
    const uint64_t longest =
        larger((last.col - first.col) & last_index(depth), last.row - first.row);
    const uint64_t step = UINT64_C(1) << bit_length(longest / MOST_GRID_LINES);
    const unsigned levels = bit_length(longest);
    const double label_room = is_column && larger(first.col, last.col) > 9999 ? 72 : 36;
    const double labels = fmax(page->view.frame.width, page->view.frame.height) / label_room;
    const uint64_t label_step = UINT64_C(1) << bit_length(longest / (uint64_t)labels);
    uint64_t index = (is_column ? first.col : first.row) & ~(step - 1);
    const uint64_t across = ((is_column ? last.col : last.row) - index) & last_index(depth);
    for (uint64_t i = 0; i <= across / step; i++, index = (index + step) & last_index(depth)) {
        const page_area place = view_cell(&page->view, (qb_cell){index, index, (uint8_t)depth});
        const double edge = is_column ? place.x : place.y, middle = edge + place.width / 2;
        if (is_in_frame(page, is_column, edge))
            svg_rule(page->out, page->view.frame, is_column, edge,
                     plot_is_diagram(page->scene) ? rule_class(index, levels) : "grid");
        if (index % label_step == 0 && is_in_frame(page, is_column, middle))
            draw_tick(page, is_column, middle, short_number(index, label_step));
    }
}

/* Steps of 20 reach 80 degrees north and south, near the top and bottom of the map. */
static double degree_step(double range, bool is_column)
{
    const double large[] = {is_column ? 30 : 20, 15};
    for (size_t i = 0; i < COUNT_OF(large); i++)
        if (range / large[i] > MOST_DEGREE_LINES * 0.6)
            return large[i];
    return round_step(range / MOST_DEGREE_LINES);
}

static void draw_degree_axis(const canvas *page, bool is_column)
{
    const qb_bounds bounds = view_bounds(&page->view, 0.01);
    const double min = is_column ? bounds.west : bounds.south;
    const double max = is_column ? bounds.east : bounds.north;
    const double step = degree_step(max - min, is_column);
    const int places = (int)fmax(0, ceil(-log10(step) - 1e-9));
    for (int64_t line = (int64_t)ceil(min / step); (double)line * step <= max; line++) {
        const double degrees = (double)line * step - ((double)line * step > 180 ? 360 : 0);
        const page_point place =
            view_project(&page->view, (double)line * step, is_column ? 0 : degrees);
        const double at = is_column ? place.x : place.y;
        const char *side = degrees == 0 || fabs(degrees) == 180 ? ""
                           : is_column                          ? (degrees > 0 ? "E" : "W")
                                                                : (degrees > 0 ? "N" : "S");
        if (is_in_frame(page, is_column, at)) {
            svg_rule(page->out, page->view.frame, is_column, at, "grid");
            draw_tick(page, is_column, at,
                      phrase_of("%.*f" DEGREE "%s", places, fabs(degrees), side));
        }
    }
}

/* Grid lines, and rows and columns or degrees along the frame. */
static void draw_axes(const canvas *page)
{
    const bool in_degrees = page->scene->is_on_map && view_has_degrees(&page->view);
    (in_degrees ? draw_degree_axis : draw_grid_axis)(page, true);
    (in_degrees ? draw_degree_axis : draw_grid_axis)(page, false);
    svg_panel(page->out, page->view.frame,
              plot_is_diagram(page->scene) && view_is_whole(&page->view)
                  ? "class=\"level1\""
                  : "fill=\"none\" stroke=\"#aaa\"");
}

/* Room for a legend, beside a narrow frame. */
enum { LEAST_MAP_WIDTH = 640 };

/* The colours are from the Okabe-Ito set, which colour-blind readers can tell apart. */
static const char style[] =
    "<style>\n"
    "text{font-family:system-ui,sans-serif;fill:#222}\n"
    ".title{font-weight:600}\n"
    ".note{fill:#555}\n"
    ".across,.down{fill:#666;text-anchor:middle}\n"
    ".down{text-anchor:end}\n"
    ".labels text,.quadrant,.digit,.chosen,.caption{text-anchor:middle;pointer-events:none}\n"
    ".labels text{stroke:#fff;stroke-opacity:.7;stroke-width:3;paint-order:stroke;"
    "stroke-linejoin:round}\n"
    ".labels .light{fill:#fff;stroke:none}\n"
    ".quadrant,.digit{fill:#6b6b6b}\n"
    ".quadrant{stroke:#fff;stroke-width:.6em;paint-order:stroke;stroke-linejoin:round}\n"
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
        plot_finish_adding(self);
        const view fitted = view_fit(self);
        const unsigned drawn = plot_grid_depth(self);
        unsigned depth = drawn;
        while (self->has_counts && view_cell(&fitted, (qb_cell){.depth = (uint8_t)depth}).width < 1)
            depth--;
        if (depth == drawn)
            return fitted;
        self->cells_were_too_small = true;
        plot_merge_cells(self, depth);
    }
}

void plot_draw(plot *self, buffer *out)
{
    const view fitted = fit_view_and_cells(self);
    buffer layers = {0}, labels = {0}, taken = {0};
    canvas page = {self, fitted, color_scale_fit(&self->cells), &layers, &taken};
    const page_area *frame = &page.view.frame;
    const double width = fmax(plot_is_diagram(self) ? 0 : LEAST_MAP_WIDTH,
                              ceil(frame->x + panels_width(&page)) + 24);
    draw_heading(&page, width);
    buffer_add(&layers, SPAN("<clipPath id=\"frame\">"));
    svg_panel(&layers, *frame, "");
    buffer_add(&layers, SPAN("</clipPath>\n"));
    /* The cells' labels have the first choice of room, and go on top so that no line hides them. */
    draw_labels(&(canvas){self, page.view, page.scale, &labels, &taken});
    draw_land(&page);
    draw_axes(&page);
    draw_cells(&page);
    draw_shapes(&page);
    draw_queries(&page);
    buffer_add(&layers, buffer_span(&labels));
    if (self->has_counts)
        draw_legend(&page);
    const double height = ceil(draw_panels(&page)) + (self->has_counts ? 68 : 0);
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\">\n%s",
                  width, height, width, height, style);
    /* Its own paper keeps it readable on a dark page. */
    svg_panel(out, (page_area){0, 0, width, height}, "fill=\"#fff\"");
    buffer_add(out, buffer_span(&layers));
    buffer_add(out, SPAN("</svg>\n"));
    buffer_free(&layers);
    buffer_free(&labels);
    buffer_free(&taken);
}
