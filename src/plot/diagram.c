/* Draws what explains a plot's queries: arrows and boxes, the names of quadrants, the curve of
 * lookups, and the side panel. */
#include "plot/canvas.h"

#include "core/cell.h"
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
        buffer_add(out, plot_print_cell(page->scene, mark->labelled_in, mark->cell));
    if (mark_is_move(mark)) {
        buffer_printf(out, " by %s%s, %s%s: ", mark->dx.negative ? "-" : "",
                      index_phrase(mark->dx.magnitude).text, mark->dy.negative ? "-" : "",
                      index_phrase(mark->dy.magnitude).text);
        buffer_add(out, mark->kind == MARK_OFF_GRID
                            ? SPAN("off the grid")
                            : plot_print_cell(page->scene, mark->labelled_in, mark->other));
    }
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

static void draw_move(const canvas *page, const plot_mark *mark)
{
    const page_area start = view_cell(&page->view, mark->cell);
    page_point from = area_middle(start);
    page_point to =
        mark->kind == MARK_MOVE
            ? area_middle(view_cell(&page->view, mark->other))
            : exit_point(page->view.frame, from, signed_size(mark->dx), -signed_size(mark->dy));
    const double dx = to.x - from.x, dy = to.y - from.y, share = share_in_label(start, dx, dy);
    from = (page_point){from.x + dx * share, from.y + dy * share};
    if (mark->kind == MARK_MOVE)
        to = (page_point){to.x - dx * share, to.y - dy * share};
    buffer_printf(page->out, "<line class=\"%s\" x1=\"%.2f\" y1=\"%.2f\" x2=\"%.2f\" y2=\"%.2f\"",
                  mark->kind == MARK_MOVE ? "move" : "off-grid", from.x, from.y, to.x, to.y);
    add_tooltip(page, mark, "line");
}

static void draw_box_part(const canvas *page, const plot_mark *mark, double left, double right,
                          page_area place)
{
    buffer_printf(page->out, "<path class=\"box\" d=\"M%.2f %.2fH%.2fv%.2fH%.2fz\"", left, place.y,
                  right, place.height, left);
    add_tooltip(page, mark, "path");
}

/* A box that runs off the east edge comes back from the west. */
static void draw_box(const canvas *page, const plot_mark *mark)
{
    const page_area place = view_box(&page->view, mark->cell, mark->other),
                    frame = page->view.frame;
    const double overrun = place.x + place.width - (frame.x + frame.width);
    draw_box_part(page, mark, place.x, place.x + place.width - fmax(overrun, 0), place);
    if (overrun > 0.01)
        draw_box_part(page, mark, frame.x, frame.x + overrun, place);
}

static void draw_origin(const canvas *page, const plot_mark *mark)
{
    const page_area place = area_at_least(view_cell(&page->view, mark->cell), 3);
    buffer_printf(
        page->out, "<rect class=\"origin%s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"",
        plot_only_move(page->scene) ? " start" : "", place.x, place.y, place.width, place.height);
    add_tooltip(page, mark, "rect");
}

void draw_queries(const canvas *page)
{
    size_t count;
    const plot_mark *queries = plot_queries(page->scene, &count);
    for (size_t i = 0; i < count; i++)
        (queries[i].kind == MARK_BOX ? draw_box : draw_origin)(page, &queries[i]);
    for (size_t i = 0; i < count; i++)
        if (mark_is_move(&queries[i]))
            draw_move(page, &queries[i]);
}

/* The names of more moves' quadrants would fill the grid. */
enum { MOST_EXPLAINED_MOVES = 4, MOST_ENDS = 2 * MOST_EXPLAINED_MOVES };

static bool holds_any(qb_cell quadrant, const qb_cell *cells, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (plot_cell_holds(quadrant, cells[i]))
            return true;
    return false;
}

static void draw_name(const canvas *page, qb_cell quadrant)
{
    const page_area place = view_cell(&page->view, quadrant);
    const span name = plot_print_cell(page->scene, page->scene->labelled_in, quadrant);
    const double size = fmin(7 + place.width / 7, place.width * 1.35 / (double)name.size);
    const page_point middle = area_middle(place);
    /* A larger quadrant has grid lines through its middle. */
    if (quadrant.depth < plot_grid_depth(page->scene))
        buffer_printf(page->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\" fill=\"#fff\"/>\n",
                      middle.x, middle.y, size * (0.45 + 0.2 * (double)name.size));
    svg_sized_text(page->out, "quadrant", (page_point){middle.x, middle.y + size * 0.35}, size,
                   name);
}

/* Each quadrant that holds an end is split in four, and the parts that hold none are named. */
static void draw_quarters(const canvas *page, qb_cell quadrant, const qb_cell *ends, size_t count)
{
    for (unsigned i = 0; i < 4; i++) {
        const qb_cell quarter = plot_cell_quarter(quadrant, i);
        if (!holds_any(quarter, ends, count))
            draw_name(page, quarter);
    }
}

void draw_quadrants(const canvas *page)
{
    const plot *scene = page->scene;
    size_t count, end_count = 0;
    const plot_mark *moves = plot_queries(scene, &count);
    if (!plot_is_diagram(scene) || !scene->has_moves || !scene->op ||
        count > MOST_EXPLAINED_MOVES || !view_is_whole(&page->view) ||
        !notation_hides_root(scene->labelled_in))
        return;
    qb_cell ends[MOST_ENDS];
    for (size_t i = 0; i < count; i++) {
        ends[end_count++] = moves[i].cell;
        ends[end_count++] = moves[i].other;
    }
    for (size_t i = 0; i < end_count; i++)
        for (unsigned depth = 0; depth < ends[i].depth; depth++) {
            const qb_cell quadrant = cell_ancestor(ends[i], depth);
            if (!holds_any(quadrant, ends, i))
                draw_quarters(page, quadrant, ends, end_count);
        }
}

static qb_cell cell_on_curve(const plot *scene, uint128 index)
{
    qb_cell cell = {0};
    (scene->curve == &hilbert_notation ? qb_cell_from_hilbert : qb_cell_from_zorder)(
        index_of(index), scene->curve_depth, &cell);
    return cell;
}

/* Both curves finish one block before they enter the next. */
static uint128 first_index(const plot *scene)
{
    qb_index index = {0};
    (scene->curve == &hilbert_notation ? qb_cell_to_hilbert : qb_cell_to_zorder)(scene->curve_block,
                                                                                 &index);
    return index_value(index) << 2 * (scene->curve_depth - scene->curve_block.depth);
}

void draw_curve(const canvas *page)
{
    const plot *scene = page->scene;
    if (scene->curve_depth == 0)
        return;
    const uint128 first = first_index(scene);
    const unsigned count = 1U << 2 * (scene->curve_depth - scene->curve_block.depth);
    buffer_add(page->out, SPAN("<polyline class=\"curve\" points=\""));
    for (unsigned i = 0; i < count; i++) {
        const page_point at = area_middle(view_cell(&page->view, cell_on_curve(scene, first + i)));
        buffer_printf(page->out, "%s%.1f,%.1f", i > 0 ? " " : "", at.x, at.y);
    }
    buffer_add(page->out, SPAN("\"/>\n<g class=\"labels\">\n"));
    for (unsigned i = 0; i < count; i++) {
        const page_area place = view_cell(&page->view, cell_on_curve(scene, first + i));
        const double size = fmin(18, 6.5 + place.width / 9);
        page_point at = area_middle(place);
        at.y += size * 0.35 + place.height / 4;
        svg_sized_text(page->out, "index", at, size,
                       span_of(svg_last_digits(first + i, 4, 3).text));
    }
    buffer_add(page->out, SPAN("</g>\n"));
}

enum { GAP = 28, PANEL_WIDTH = 192, STEP_SIDE = 52, STEP_PITCH = 70, STEPS_IN_ROW = 3 };
enum { STEP_ROW_HEIGHT = STEP_SIDE + 30 };

/* The notation whose digits explain the plot's one query, or NULL. A Z-order index is a quadkey
 * read in base 4. */
static const notation *digits_notation(const canvas *page)
{
    const plot *scene = page->scene;
    if (plot_grid_depth(scene) == 0)
        return NULL;
    if (plot_only_lookup(scene))
        return scene->curve == &zorder_notation ? &quadkey_notation : NULL;
    return plot_only_move(scene) && notation_hides_root(scene->labelled_in) ? scene->labelled_in
                                                                            : NULL;
}

double side_panel_width(const canvas *page)
{
    return plot_is_diagram(page->scene) && (!view_is_whole(&page->view) || digits_notation(page))
               ? GAP + PANEL_WIDTH
               : 0;
}

static span last_digit(const canvas *page, qb_cell cell)
{
    const span digits = plot_print_cell(page->scene, digits_notation(page), cell);
    return span_from(digits, digits.size - 1);
}

/* One level: the parent's four quarters with their digits, and the chosen one filled. */
static void draw_step(const canvas *page, page_point corner, qb_cell chosen, const char *fill)
{
    const double side = STEP_SIDE / 2.0;
    for (unsigned i = 0; i < 4; i++) {
        const qb_cell quarter = plot_cell_quarter(cell_ancestor(chosen, chosen.depth - 1U), i);
        const bool is_chosen = plot_cell_holds(quarter, chosen);
        const page_area place = {corner.x + side * (double)(quarter.col % 2),
                                 corner.y + side * (double)(quarter.row % 2), side, side};
        svg_panel(page->out, place,
                  phrase_of("fill=\"%s\" stroke=\"#777\"", is_chosen ? fill : "none").text);
        svg_sized_text(page->out, is_chosen ? "chosen" : "quadrant",
                       (page_point){place.x + side / 2, place.y + side / 2 + 5}, 14,
                       last_digit(page, quarter));
    }
}

static phrase step_caption(const canvas *page, qb_cell step, unsigned levels_below)
{
    const span digits = plot_print_cell(page->scene, digits_notation(page), step);
    if (page->scene->has_moves)
        return phrase_of("%.*s", (int)digits.size, digits.data);
    return phrase_of("%c " TIMES " %u", digits.data[digits.size - 1], 1U << 2 * levels_below);
}

/* Draws a step for each level of the cell, and returns the place below the last. */
static page_point draw_steps(const canvas *page, page_point at, const char *heading, qb_cell cell,
                             const char *fill)
{
    svg_text(page->out, "note", at.x, at.y + 10, span_of(heading));
    at.y += 20;
    for (unsigned level = 0; level < cell.depth; level++) {
        const unsigned row = level / STEPS_IN_ROW, column = level % STEPS_IN_ROW;
        const page_point corner = {at.x + STEP_PITCH * column, at.y + STEP_ROW_HEIGHT * row};
        const qb_cell step = cell_ancestor(cell, level + 1);
        draw_step(page, corner, step, fill);
        svg_sized_text(page->out, "caption",
                       (page_point){corner.x + STEP_SIDE / 2.0, corner.y + STEP_SIDE + 17}, 13,
                       span_of(step_caption(page, step, cell.depth - step.depth).text));
        if (level > 0)
            svg_sized_text(page->out, "quadrant",
                           (page_point){corner.x - (STEP_PITCH - STEP_SIDE) / 2.0,
                                        corner.y + STEP_SIDE / 2.0 + 5},
                           14, SPAN(CHEVRON));
    }
    const unsigned rows = (cell.depth + STEPS_IN_ROW - 1U) / STEPS_IN_ROW;
    return (page_point){at.x, at.y + STEP_ROW_HEIGHT * rows + 10};
}

static void draw_digits(const canvas *page, page_point at)
{
    static const char origin_fill[] = "#f5d999", result_fill[] = "#9ad2f2";
    const plot_mark *move = plot_only_move(page->scene);
    if (move) {
        at = draw_steps(page, at, "Each digit picks a quarter:", move->cell, origin_fill);
        if (move->kind == MARK_MOVE)
            draw_steps(page, at, "After the move:", move->other, result_fill);
        return;
    }
    const qb_cell cell = *plot_only_lookup(page->scene);
    at = draw_steps(page, at, "Each quarter is a base-4 digit:", cell, result_fill);
    const span index = plot_print_cell(page->scene, &zorder_notation, cell);
    svg_text(page->out, "note", at.x, at.y,
             span_of(phrase_of("These add up to %.*s.", (int)index.size, index.data).text));
}

static double share_of_grid(uint64_t position)
{
    return ldexp((double)position, -QB_MAX_DEPTH);
}

static void draw_whole_grid(const canvas *page, page_point at)
{
    enum { LEVELS = 3, LINES = 1 << LEVELS, LEAST_SIDE = 7 };
    const grid_extent *shown = &page->view.shown;
    const page_area grid = {at.x, at.y + 20, PANEL_WIDTH, PANEL_WIDTH};
    svg_text(page->out, "note", at.x, at.y + 10, SPAN("Where in the whole grid:"));
    for (unsigned line = 1; line < LINES; line++) {
        const double offset = grid.width * line / LINES;
        svg_rule(page->out, grid, true, grid.x + offset, rule_class(line, LEVELS));
        svg_rule(page->out, grid, false, grid.y + offset, rule_class(line, LEVELS));
    }
    svg_panel(page->out, grid, "class=\"level1\"");
    const double width = share_of_grid(shown->right - shown->left);
    const double height = share_of_grid(shown->bottom - shown->top);
    const page_area part = {grid.x + grid.width * share_of_grid(shown->left - shown->turn),
                            grid.y + grid.height * share_of_grid(shown->top), grid.width * width,
                            grid.height * height};
    svg_panel(page->out, area_at_least(part, LEAST_SIDE), "class=\"here\"");
    const page_point middle = area_middle(part);
    svg_text(page->out, "note", at.x, grid.y + grid.height + 22,
             span_of(phrase_of("%.1f%% across, %.1f%% down", 100 * (middle.x - grid.x) / grid.width,
                               100 * (middle.y - grid.y) / grid.height)
                         .text));
}

void draw_side_panel(const canvas *page)
{
    const page_area frame = page->view.frame;
    if (side_panel_width(page) > 0)
        (view_is_whole(&page->view) ? draw_digits : draw_whole_grid)(
            page, (page_point){frame.x + frame.width + GAP, frame.y});
}
