#include "query/row_area.h"

#include "text/memory.h"

static struct row_shape *shape_of(batch *rows)
{
    if (!rows->shape)
        rows->shape = allocate(1, sizeof *rows->shape);
    return rows->shape;
}

const shape *batch_read_shape(batch *rows, size_t row)
{
    struct row_shape *held = shape_of(rows);
    const shape_options options = {.wrap = rows->columns[KEY_WRAP].low[row],
                                   .snap = rows->columns[KEY_SNAP].low[row]};
    problem why = {0};
    const shape_status status =
        shape_read(rows->columns[KEY_SHAPE].fields[row], options, &held->settled, &why);
    if (status != SHAPE_READ)
        REFUSE_ROW(rows, row, KEY_SHAPE, "%s", buffer_string(&why.text));
    else if (shape_is_empty(&held->settled))
        rows->states[row] = ROW_MISSING;
    if (status == SHAPE_NO_LIBRARY)
        problem_pass_on(&why, &rows->failure);
    problem_free(&why);
    if (held->settled.has_long_edge)
        rows->warning = long_edge_warning;
    return row_is_good(rows, row) ? &held->settled : NULL;
}

bool batch_outline(batch *rows, size_t row, const qb_bounds *bounds, row_area *found)
{
    struct row_shape *held = shape_of(rows);
    found->area.outline = &held->edges;
    if (held->outlined_row == row + 1)
        return true;
    if (bounds) {
        shape_clear(&held->settled);
        shape_add_box(&held->settled, *bounds);
    } else if (!batch_read_shape(rows, row)) {
        return false;
    }
    outline_set(&held->edges, &held->settled);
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

void batch_refuse_large_area(batch *rows, size_t row)
{
    const operation *op = rows->plan->op;
    REFUSE_ROW(rows, row, KEY_MAX_CELLS,
               "%s would give more rows than max_cells, which is %s; %s, or raise max_cells",
               op->name, grouped(rows->columns[KEY_MAX_CELLS].low[row]).text, op->fewer);
}
