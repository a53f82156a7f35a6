#include "plot/draw/canvas.h"

#include "core/cell.h"

#include <math.h>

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
