/* Draws what explains a plot's queries: arrows and boxes, the names of quadrants, the curve of
 * lookups, and the panels. */
#include "plot/canvas.h"

#include "text/print.h"
#include "text/utf8.h"

#include <math.h>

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
        buffer_add(out, span_of(plot_print_cell(page->scene, mark->labelled_in, mark->cell).text));
    if (mark_is_move(mark))
        buffer_printf(out, " by %s%s, %s%s: %s", mark->dx.negative ? "-" : "",
                      index_phrase(mark->dx.magnitude).text, mark->dy.negative ? "-" : "",
                      index_phrase(mark->dy.magnitude).text, move_result(page->scene, mark).text);
    buffer_printf(out, "</title></%s>\n", element);
}

/* Where a line from a point in the frame leaves it. */
static page_point exit_point(page_area frame, page_point from, double dx, double dy)
{
    const double across = dx == 0 ? HUGE_VAL : (frame.x + (dx > 0 ? frame.width : 0) - from.x) / dx;
    const double down = dy == 0 ? HUGE_VAL : (frame.y + (dy > 0 ? frame.height : 0) - from.y) / dy;
    return (page_point){from.x + dx * fmin(across, down), from.y + dy * fmin(across, down)};
}

/* The share of a line from a cell's middle that would run through the cell's name. */
static double share_in_label(page_area place, double dx, double dy)
{
    const double half_width = fmin(0.44 * place.width, 28),
                 half_height = fmin(0.3 * place.height, 14);
    return dx == 0 && dy == 0 ? 0 : 1 / hypot(dx / half_width, dy / half_height);
}

static void draw_line(const canvas *page, const plot_mark *mark, const char *class_name,
                      page_point from, page_point to)
{
    buffer_printf(page->out, "<line class=\"%s\" x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\"",
                  class_name, from.x, from.y, to.x, to.y);
    add_tooltip(page, mark, "line");
}

static void draw_move(const canvas *page, const plot_mark *mark)
{
    const page_area start = view_cell(&page->view, mark->cell), frame = page->view.frame;
    page_point from = area_middle(start), to = area_middle(view_cell(&page->view, mark->other));
    if (mark->kind == MARK_OFF_GRID)
        to = exit_point(frame, from, mark->wraps ? 0 : signed_size(mark->dx),
                        -signed_size(mark->dy));
    /* An arrow goes the way of its move, so it may leave by one side and come back by the other. */
    const bool goes_round = (to.x - from.x) * signed_size(mark->dx) < 0;
    const double lap = copysign(ldexp(page->view.scale, QB_MAX_DEPTH), signed_size(mark->dx));
    const double dx = to.x - from.x + (goes_round ? lap : 0), dy = to.y - from.y;
    const double share = share_in_label(start, dx, dy);
    from = (page_point){from.x + dx * share, from.y + dy * share};
    if (mark->kind == MARK_MOVE)
        to = (page_point){to.x - dx * share, to.y - dy * share};
    if (goes_round) {
        draw_line(page, mark, "move", from, exit_point(frame, from, dx, dy));
        from = exit_point(frame, to, -dx, -dy);
    }
    draw_line(page, mark, mark->kind == MARK_MOVE ? "move" : "off-grid", from, to);
}

/* A box that runs off the east edge comes back from the west. */
static void draw_box(const canvas *page, const plot_mark *mark)
{
    const page_area box = view_box(&page->view, mark->cell, mark->other), frame = page->view.frame;
    const double overrun = fmax(box.x + box.width - (frame.x + frame.width), 0);
    buffer_printf(page->out, "<path class=\"box\" d=\"M%.2f %.2fh%.2fv%.2fH%.2fz", box.x, box.y,
                  box.width - overrun, box.height, box.x);
    if (overrun > 0.01)
        buffer_printf(page->out, "M%.2f %.2fh%.2fv%.2fH%.2fz", frame.x, box.y, overrun, box.height,
                      frame.x);
    buffer_add_byte(page->out, '"');
    add_tooltip(page, mark, "path");
}

static void draw_origin(const canvas *page, const plot_mark *mark)
{
    const page_area place = area_at_least(view_cell(&page->view, mark->cell), 3);
    buffer_printf(
        page->out, "<rect class=\"origin%s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"",
        plot_only_move(page->scene) ? " start" : "", place.x, place.y, place.width, place.height);
    add_tooltip(page, mark, "rect");
}

/* The depth of the deepest end of a move that a quadrant holds, or 0. */
static unsigned deepest_end_in(const plot *scene, qb_cell quadrant)
{
    unsigned depth = 0;
    for (const plot_mark *each = scene->queries; each < scene->queries + scene->query_count; each++)
        if (plot_cell_holds(quadrant, each->cell) ||
            (each->kind == MARK_MOVE && plot_cell_holds(quadrant, each->other)))
            depth = (unsigned)larger(depth, each->cell.depth);
    return depth;
}

/* Splits a quadrant in four, and again while a part holds an end of a move. The other parts are
 * named, if they lie wholly in the frame. */
static void draw_quarters(const canvas *page, qb_cell quadrant)
{
    const plot *scene = page->scene;
    for (unsigned i = 0; i < 4 && quadrant.depth < scene->deepest; i++) {
        const qb_cell quarter = cell_quarter(quadrant, i);
        const page_area place = view_cell(&page->view, quarter);
        page_area part;
        const unsigned end = deepest_end_in(scene, quarter);
        if (end > quarter.depth)
            draw_quarters(page, quarter);
        else if (end == 0 && view_clip_cell(&page->view, quarter, &part) &&
                 fmin(part.width, part.height) > place.width - 1)
            draw_label(page, "quadrant", place, fmin(30, 7 + place.width / 7),
                       svg_last_digits(plot_print_cell(scene, scene->labelled_in, quarter), 5, 3));
    }
}

static qb_cell cell_on_curve(const plot *scene, uint128 index)
{
    qb_cell cell = {0};
    (scene->curve == &hilbert_notation ? qb_cell_from_hilbert : qb_cell_from_zorder)(
        index_of(index), scene->curve_depth, &cell);
    return cell;
}

static uint128 index_on_curve(const notation *curve, qb_cell cell)
{
    qb_index index = {0};
    (curve == &hilbert_notation ? qb_cell_to_hilbert : qb_cell_to_zorder)(cell, &index);
    return index_value(index);
}

static void draw_curve(const canvas *page)
{
    const plot *scene = page->scene;
    /* Both curves finish one block before they enter the next. */
    const unsigned count = 1U << 2 * (scene->curve_depth - scene->curve_block.depth);
    const uint128 first = index_on_curve(scene->curve, scene->curve_block) * count;
    buffer_add(page->out, SPAN("<polyline class=\"curve\" points=\""));
    for (unsigned i = 0; i < count; i++) {
        const page_point at = area_middle(view_cell(&page->view, cell_on_curve(scene, first + i)));
        buffer_printf(page->out, "%s%.1f,%.1f", i > 0 ? " " : "", at.x, at.y);
    }
    buffer_add(page->out, SPAN("\"/>\n<g class=\"labels\">\n"));
    for (unsigned i = 0; i < count; i++) {
        page_area place = view_cell(&page->view, cell_on_curve(scene, first + i));
        place.y += place.height / 4;
        draw_label(page, "index", place, fmin(18, 6.5 + place.width / 9),
                   svg_last_digits(index_phrase(first + i), 4, 3));
    }
    buffer_add(page->out, SPAN("</g>\n"));
}

void draw_queries(const canvas *page)
{
    enum { MOST_NAMED_MOVES = 4 }; /* the quadrants of more would fill the grid */
    const plot *scene = page->scene;
    if (plot_is_diagram(scene) && scene->has_moves && scene->op &&
        scene->query_count <= MOST_NAMED_MOVES && notation_hides_root(scene->labelled_in))
        draw_quarters(page, (qb_cell){0});
    if (scene->curve_depth > 0)
        draw_curve(page);
    for (size_t i = 0; i < scene->query_count; i++)
        (scene->queries[i].kind == MARK_BOX ? draw_box : draw_origin)(page, &scene->queries[i]);
    for (size_t i = 0; i < scene->query_count; i++)
        if (mark_is_move(&scene->queries[i]))
            draw_move(page, &scene->queries[i]);
}

enum { GAP = 28, PANEL_WIDTH = 192 };

/* The quarters of a shallow cell are drawn large, and beside the frame if it shows the whole grid.
 * Otherwise they are under it. */
enum { MOST_LARGE_LEVELS = 6, LARGE_PITCH = 70, SMALL_PITCH = 43, SMALL_IN_ROW = 16 };

static bool explains_digits(const plot *scene)
{
    return plot_grid_depth(scene) > 0 && (plot_only_move(scene) || plot_only_lookup(scene));
}

static bool has_digits_beside(const canvas *page)
{
    return explains_digits(page->scene) && plot_is_diagram(page->scene) &&
           view_is_whole(&page->view) && plot_grid_depth(page->scene) <= MOST_LARGE_LEVELS;
}

static bool has_whole_grid_beside(const canvas *page)
{
    return plot_is_diagram(page->scene) && !view_is_whole(&page->view);
}

double panels_width(const canvas *page)
{
    const bool has_side = has_digits_beside(page) || has_whole_grid_beside(page);
    const bool has_foot = explains_digits(page->scene) && !has_digits_beside(page);
    return fmax(page->view.frame.width + (has_side ? GAP + PANEL_WIDTH : 0),
                has_foot ? SMALL_PITCH * SMALL_IN_ROW : 0);
}

/* A cell's last digit. In base 4, a Z-order index has the digits of a quadkey. */
static char last_digit(const plot *scene, qb_cell cell)
{
    const char *digits = scene->labelled_in == &quadrant_notation ? "2134" : "0123";
    return digits[index_on_curve(scene->curve, cell) % 4];
}

/* One level: the parent's four quarters with their digits, and the chosen one filled. */
static void draw_level(const canvas *page, page_point corner, double side, qb_cell chosen,
                       const char *fill)
{
    for (unsigned i = 0; i < 4; i++) {
        const qb_cell quarter = cell_quarter(cell_ancestor(chosen, chosen.depth - 1U), i);
        const bool is_chosen = plot_cell_holds(quarter, chosen);
        const page_area place = {corner.x + side * (double)(quarter.col % 2),
                                 corner.y + side * (double)(quarter.row % 2), side, side};
        svg_panel(page->out, place,
                  phrase_of("fill=\"%s\" stroke=\"#777\"", is_chosen ? fill : "none").text);
        draw_label(page, is_chosen ? "chosen" : "digit", place, 6 + side * 0.3,
                   phrase_of("%c", last_digit(page->scene, quarter)));
    }
}

/* What a level adds to an index, or how far a move's name has got. */
static phrase level_caption(const plot *scene, qb_cell level, unsigned depth)
{
    if (depth > MOST_LARGE_LEVELS)
        return phrase_of(scene->has_moves ? "%u" : TIMES "4^%u",
                         scene->has_moves ? level.depth : depth - level.depth);
    const bool is_quadrant = scene->labelled_in == &quadrant_notation;
    if (scene->has_moves)
        return plot_print_cell(scene, is_quadrant ? &quadrant_notation : &quadkey_notation, level);
    return phrase_of("%c " TIMES " %u", last_digit(scene, level), 1U << 2 * (depth - level.depth));
}

/* Draws each level of a cell, and returns the place below the last. The levels that it shares with
 * a move's start have the start's colour. */
static page_point draw_levels(const canvas *page, page_point at, const char *heading, qb_cell cell)
{
    const plot_mark *move = plot_only_move(page->scene);
    const bool is_large = cell.depth <= MOST_LARGE_LEVELS;
    const unsigned in_row = has_digits_beside(page) ? 3 : SMALL_IN_ROW;
    const double pitch = is_large ? LARGE_PITCH : SMALL_PITCH, side = is_large ? 26 : 17;
    svg_note(page->out, at.x, at.y + 10, phrase_of("%s", heading));
    page_point corner = at;
    for (unsigned i = 0; i < cell.depth; i++) {
        const unsigned row = i / in_row;
        const qb_cell level = cell_ancestor(cell, i + 1);
        corner = (page_point){at.x + pitch * (i % in_row), at.y + 20 + (pitch + 12) * row};
        draw_level(page, corner, side, level,
                   move && plot_cell_holds(level, move->cell) ? "#f5d999" : "#9ad2f2");
        draw_label(page, "caption",
                   (page_area){corner.x + side - pitch / 2, corner.y + side * 2, pitch, side},
                   is_large ? 13 : 10, level_caption(page->scene, level, cell.depth));
    }
    return (page_point){at.x, corner.y + pitch + 20};
}

/* Returns how far down the page it reaches. */
static double draw_digits(const canvas *page, page_point at)
{
    const plot_mark *move = plot_only_move(page->scene);
    if (move) {
        const bool has_digits = notation_hides_root(move->labelled_in);
        const char *heading =
            has_digits ? "Each digit picks a quarter:" : "Its quarters, as a quadkey:";
        at = draw_levels(page, at, heading, move->cell);
        if (move->kind == MARK_MOVE)
            at = draw_levels(page, at, "After the move:", move->other);
        return at.y;
    }
    const qb_cell cell = *plot_only_lookup(page->scene);
    const phrase index = plot_print_cell(page->scene, page->scene->curve, cell);
    at = draw_levels(page, at, "Each quarter is a base-4 digit:", cell);
    svg_note(page->out, at.x, at.y + 4, phrase_of("These add up to %s.", index.text));
    return at.y + 16;
}

/* Returns how far down the page it reaches. */
static double draw_whole_grid(const canvas *page, page_point at)
{
    enum { LEVELS = 3, LINES = 1 << LEVELS, LEAST_SIDE = 7 };
    const grid_extent *shown = &page->view.shown;
    const page_area grid = {at.x, at.y + 20, PANEL_WIDTH, PANEL_WIDTH};
    svg_note(page->out, at.x, at.y + 10, (phrase){"Where in the whole grid:"});
    for (unsigned line = 1; line < LINES; line++) {
        const double offset = grid.width * line / LINES;
        svg_rule(page->out, grid, true, grid.x + offset, rule_class(line, LEVELS));
        svg_rule(page->out, grid, false, grid.y + offset, rule_class(line, LEVELS));
    }
    svg_panel(page->out, grid, "class=\"level1\"");
    const double unit = ldexp(1, -QB_MAX_DEPTH); /* one position, as a share of the grid */
    const double left = unit * (double)(shown->left - shown->turn), top = unit * (double)shown->top;
    const double width = unit * (double)(shown->right - shown->left);
    const double height = unit * (double)(shown->bottom - shown->top);
    page_area part = {grid.x + grid.width * left, grid.y + grid.height * top,
                      grid.width * fmin(width, 1 - left), grid.height * height};
    svg_panel(page->out, area_at_least(part, LEAST_SIDE), "class=\"here\"");
    /* A view across the joined east and west edges is in two parts. */
    part = (page_area){grid.x, part.y, grid.width * width - part.width, part.height};
    if (shown->left - shown->turn > shown->right - shown->turn)
        svg_panel(page->out, area_at_least(part, LEAST_SIDE), "class=\"here\"");
    const double across = unit * (double)((shown->left >> 1) + (shown->right >> 1) - shown->turn);
    svg_note(page->out, at.x, grid.y + grid.height + 22,
             phrase_of("%.1f%% across, %.1f%% down", 100 * across, 100 * (top + height / 2)));
    return grid.y + grid.height + 36;
}

double draw_panels(const canvas *page)
{
    const page_area frame = page->view.frame;
    const page_point beside = {frame.x + frame.width + GAP, frame.y};
    double bottom = frame.y + frame.height + 32;
    if (has_digits_beside(page))
        return fmax(bottom, draw_digits(page, beside));
    if (has_whole_grid_beside(page))
        bottom = fmax(bottom, draw_whole_grid(page, beside));
    return explains_digits(page->scene) ? draw_digits(page, (page_point){frame.x, bottom}) : bottom;
}
