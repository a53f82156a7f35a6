#include "plot/marks.h"

#include "query/aggregates/aggregate_set.h"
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
                        .is_on_map = plan->from->is_degrees || plan->has_degrees,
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
    const key_column *values = rows->columns;
    qb_box box = batch_box(rows, row);
    if (rows->plan->from->is_degrees)
        qb_box_from_bounds(
            (qb_bounds){values[KEY_WEST].degrees[row], values[KEY_SOUTH].degrees[row],
                        values[KEY_EAST].degrees[row], values[KEY_NORTH].degrees[row]},
            QB_MAX_DEGREES_DEPTH, &box);
    plot_mark *mark =
        add_mark(marks, rows->plan, MARK_BOX, (qb_cell){box.row_min, box.col_min, box.depth});
    mark->other = (qb_cell){box.row_max, box.col_max, box.depth};
    return mark;
}

static plot_mark *add_move(buffer *marks, const batch *rows, size_t row)
{
    const bool stayed = row_is_good(rows, row);
    plot_mark *mark =
        add_mark(marks, rows->plan, stayed ? MARK_MOVE : MARK_OFF_GRID, cell_at(&rows->cells, row));
    if (stayed)
        mark->other = cell_at(&rows->results.cells, row);
    mark->dx = batch_offset(rows, row, KEY_DX);
    mark->dy = batch_offset(rows, row, KEY_DY);
    return mark;
}

void marks_add_query(buffer *marks, const batch *rows, size_t row, span id)
{
    const operation *op = rows->plan->op;
    if (op->plot == PLOT_CELLS && id.size == 0)
        return;
    plot_mark *mark = op->plot == PLOT_COVER || op->plot == PLOT_RANGES ? add_box(marks, rows, row)
                      : op->plot == PLOT_MOVES
                          ? add_move(marks, rows, row)
                          : add_mark(marks, rows->plan, MARK_ORIGIN, cell_at(&rows->cells, row));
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
    }
}
