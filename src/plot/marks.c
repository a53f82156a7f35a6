#include "plot/marks.h"

#include "notation/row_area.h"
#include "tally/aggregate.h"
#include "text/parse.h"

#include <math.h>

/* The first notation that the job writes, if it is a single short column. */
static const notation *label_notation(const struct plan *plan)
{
    for (size_t i = 0; i < plan->output_count; i++)
        if (plan->outputs[i]->read && !plan->outputs[i]->is_degrees)
            return plan->outputs[i];
    return plan->op->plot == PLOT_RANGES ? &zorder_notation : &quadkey_notation;
}

static plot_mark *add_mark(buffer *marks, const struct plan *plan, mark_kind kind, qb_cell cell)
{
    plot_mark *mark = buffer_push(marks, sizeof *mark);
    *mark = (plot_mark){.kind = kind,
                        .is_on_map = plan->is_on_map,
                        .first_level = QB_MAX_DEPTH,
                        .op = plan->op,
                        .labelled_in = label_notation(plan),
                        .cell = cell,
                        .other = cell,
                        .count = 1};
    return mark;
}

/* A box in degrees is drawn where it is, not where its cells end. */
static plot_mark *add_box(buffer *marks, const batch *rows, size_t row)
{
    qb_box box = batch_box(rows, row);
    if (rows->plan->from == &degrees_box_notation)
        qb_box_from_bounds(batch_bounds(rows, row), QB_MAX_DEGREES_DEPTH, &box);
    plot_mark *mark =
        add_mark(marks, rows->plan, MARK_BOX, (qb_cell){box.row_min, box.col_min, box.depth});
    mark->other = (qb_cell){box.row_max, box.col_max, box.depth};
    return mark;
}

static size_t marks_for_shape(const plot_mark *mark)
{
    const size_t size =
        mark->path_count * sizeof(shape_path) + mark->point_count * sizeof(shape_point);
    return (size + sizeof *mark - 1) / sizeof *mark;
}

shape mark_shape(const plot_mark *mark)
{
    shape_path *paths = (void *)(mark + 1);
    return (shape){.paths = paths,
                   .points = (void *)(paths + mark->path_count),
                   .path_count = mark->path_count,
                   .point_count = mark->point_count};
}

const plot_mark *mark_after(const plot_mark *mark)
{
    return mark + 1 + marks_for_shape(mark);
}

static void add_shape(buffer *marks, const struct plan *plan, const shape *drawn)
{
    plot_mark *mark = add_mark(marks, plan, MARK_SHAPE, (qb_cell){0});
    mark->path_count = drawn->path_count;
    mark->point_count = drawn->point_count;
    char *room = buffer_push(marks, marks_for_shape(mark) * sizeof *mark);
    const size_t paths_size = drawn->path_count * sizeof(shape_path);
    memcpy(room, drawn->paths, paths_size);
    memcpy(room + paths_size, drawn->points, drawn->point_count * sizeof(shape_point));
}

static uint64_t step_to_edge(uint64_t index, unsigned depth, uint64_t steps, bool is_back)
{
    return is_back ? index - smaller(index, steps)
                   : index + smaller(last_index(depth) - index, steps);
}

static plot_mark *add_move(buffer *marks, const batch *rows, size_t row)
{
    const bool stayed = row_is_good(rows, row);
    const qb_cell from = cell_at(&rows->cells, row);
    const qb_offset dx = batch_offset(rows, row, KEY_DX), dy = batch_offset(rows, row, KEY_DY);
    plot_mark *mark = add_mark(marks, rows->plan, stayed ? MARK_MOVE : MARK_OFF_GRID, from);
    mark->dx = dx;
    mark->dy = dy;
    mark->wraps = rows->columns[KEY_WRAP].low[row] & 1 &&
                  dx.magnitude > (dx.negative ? from.col : last_index(from.depth) - from.col);
    mark->other.row = step_to_edge(from.row, from.depth, dy.magnitude, !dy.negative);
    if (stayed)
        mark->other = cell_at(&rows->results.cells, row);
    else if (!mark->wraps)
        mark->other.col = step_to_edge(from.col, from.depth, dx.magnitude, dx.negative);
    return mark;
}

void marks_add_query(buffer *marks, const batch *rows, size_t row, span id)
{
    const struct plan *plan = rows->plan;
    const bool reads_area = plan->op->reads == &box_input;
    if (batch_shape(rows)) {
        add_shape(marks, plan, batch_shape(rows));
        return;
    }
    if (plan->from == &shape_region_notation || plan->from == &cell_region_notation) {
        add_mark(marks, plan, MARK_REGION, (qb_cell){0});
        return;
    }
    if (!reads_area && plan->op->plot == PLOT_CELLS && (id.size == 0 || plan->op->needs_table))
        return;
    plot_mark *mark = reads_area ? add_box(marks, rows, row)
                      : plan->op->plot == PLOT_MOVES
                          ? add_move(marks, rows, row)
                          : add_mark(marks, plan, MARK_ORIGIN, cell_at(&rows->cells, row));
    size_t size = smaller(id.size, sizeof mark->id - 1);
    while (size > 0 && size < id.size && (id.data[size] & 0xc0) == 0x80)
        size--;
    if (size > 0)
        memcpy(mark->id, id.data, size);
}

static double number_in(span text)
{
    double value;
    return parse_real(text, false, &value) == PARSE_OK && isfinite(value) ? value : NAN;
}

/* The count is the last column that is printed, and the aggregates are attached. */
static void make_count(plot_mark *mark, const struct plan *plan, const results *found, size_t i)
{
    const aggregate_set *set = plan->extras->aggregates;
    const key_value *depths = &plan->constants[KEY_TO_DEPTH];
    mark->kind = MARK_COUNT;
    mark->value = mark->count = number_in(results_column(found, i, found->column_count - 1));
    if (set->colored)
        mark->value =
            number_in(found->attached[i][set->colored - set->uses - set->has_weight].text);
    if (set->colored && set->colored->kind->weight)
        mark->weight = number_in(found->attached[i][set->use_count - set->has_weight].text);
    if (depths->is_range)
        mark->first_level = (uint8_t)depths->high;
}

void marks_add_result(buffer *marks, const struct plan *plan, const results *found, size_t i)
{
    plot_mark *mark = add_mark(marks, plan, MARK_CELL, cell_at(&found->cells, i));
    if (plan->op->plot == PLOT_COUNTS) {
        make_count(mark, plan, found, i);
    } else if (plan->op->plot == PLOT_RANGES) {
        mark->kind = MARK_RUN;
        qb_cell_from_zorder(number_at(&found->numbers[0], i), mark->cell.depth, &mark->cell);
        qb_cell_from_zorder(number_at(&found->numbers[1], i), mark->cell.depth, &mark->other);
    } else if (found->geometry == GEOMETRY_POINT) {
        mark->kind = MARK_POINT;
        qb_cell_from_point(found->lon[i], found->lat[i], QB_MAX_DEGREES_DEPTH, &mark->cell);
    } else if (found->geometry == GEOMETRY_NONE) {
        mark->kind = MARK_UNLISTED;
    }
}
