#include "plot/draw/canvas.h"

#include "core/cell.h"

#include <math.h>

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

/* Returns the place below them. */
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
