#include "plot/draw/canvas.h"

#include "text/print.h"

#include <math.h>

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

static phrase short_index(uint128 index)
{
    const phrase digits = index_phrase(index);
    const size_t length = strlen(digits.text);
    return length <= 4 ? digits : phrase_of(ELLIPSIS "%s", digits.text + length - 3);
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
        svg_sized_text(page->out, "index", at, size, span_of(short_index(first + i).text));
    }
    buffer_add(page->out, SPAN("</g>\n"));
}
