#include "notation/row_area.h"

#include "text/memory.h"
#include "text/print.h"

static struct row_shape *shape_of(batch *rows)
{
    if (!rows->shape)
        rows->shape = allocate(1, sizeof *rows->shape);
    return rows->shape;
}

const shape *batch_read_shape(batch *rows, size_t row)
{
    struct row_shape *held = shape_of(rows);
    const bool wrap = rows->columns[KEY_WRAP].low[row];
    const shape_options options = {.wrap = wrap,
                                   .long_way = !wrap && plan_is_given(rows->plan, KEY_WRAP),
                                   .snap = rows->columns[KEY_SNAP].low[row] &&
                                           rows->plan->from != &point_shape_notation};
    problem why = {0};
    const shape_status status =
        shape_read(rows->columns[KEY_SHAPE].fields[row], options, &held->paths, &why);
    if (status != SHAPE_READ)
        REFUSE_ROW(rows, row, KEY_SHAPE, "%s", buffer_string(&why.text));
    else if (shape_is_empty(&held->paths))
        rows->states[row] = ROW_MISSING;
    if (status == SHAPE_NO_LIBRARY)
        problem_pass_on(&why, &rows->failure);
    problem_free(&why);
    return row_is_good(rows, row) ? &held->paths : NULL;
}

bool batch_outline(batch *rows, size_t row, const qb_bounds *bounds, row_area *found)
{
    struct row_shape *held = shape_of(rows);
    found->area.outline = &held->edges;
    if (held->outlined_row == row + 1)
        return true;
    if (bounds) {
        shape_clear(&held->paths);
        shape_add_box(&held->paths, *bounds);
    } else if (!batch_read_shape(rows, row)) {
        return false;
    }
    outline_set(&held->edges, &held->paths);
    held->outlined_row = row + 1;
    return true;
}

bool batch_area(batch *rows, size_t row, unsigned depth, row_area *found)
{
    *found =
        (row_area){.area = {.depth = depth, .rule = (cover_rule)rows->columns[KEY_RULE].low[row]}};
    if (found->area.rule != RULE_EXACT)
        return rows->plan->from->find_area(rows, row, found);
    REFUSE_ROW(
        rows, row, KEY_RULE,
        "rule exact is for filter and locate by a table of cells; use overlap, center or inside");
    return false;
}

static uint64_t longest_walk(const batch *rows, size_t row)
{
    return larger(100000000, rows->columns[KEY_MAX_CELLS].low[row]);
}

bool batch_limit_walks(const batch *rows, size_t row, area_cover *cover, area what,
                       bool is_counting)
{
    return area_limit_walks(cover, what, is_counting, longest_walk(rows, row));
}

bool batch_unlimit_walks(batch *rows, size_t row, area_cover *cover)
{
    const uint64_t length = area_unlimit_walks(cover);
    if (length > 0)
        REFUSE_ROW(
            rows, row, KEY_MAX_CELLS,
            "at depth %u the outline passes about %s cells, and the limit is %s; use a lesser "
            "depth (--depth)%s, or to wait for it raise max_cells (--max-cells %s)",
            rows->cells.depth[row], grouped(length).text, grouped(longest_walk(rows, row)).text,
            has_key(rows->plan->op->keys, KEY_MAX_RANGES) ? " or a small max_ranges (--max-ranges)"
                                                          : "",
            index_phrase(length).text);
    return length == 0;
}

void area_cursor_end(void *cursor)
{
    area_cover_free(cursor);
}

void batch_refuse_large_area(batch *rows, size_t row)
{
    const operation *op = rows->plan->op;
    REFUSE_ROW(rows, row, KEY_MAX_CELLS,
               "%s would give more rows than max_cells, which is %s; %s, or raise max_cells",
               op->name, grouped(rows->columns[KEY_MAX_CELLS].low[row]).text, op->fewer);
}
