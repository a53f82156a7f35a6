#include "query/evaluate.h"

#include "notation/path.h"
#include "query/batch.h"

static void check_stated_depth(batch *self)
{
    const uint64_t *stated = self->columns[KEY_DEPTH].low;
    const key held_in = first_key(self->plan->from->keys);
    for (size_t row = 0; row < self->count; row++)
        if (self->cells.depth[row] != stated[row])
            REFUSE_ROW(
                self, row, held_in, "%s %s is at depth %u, but depth is %u; %s",
                key_table[held_in].name, batch_quote(self, row, held_in).text,
                self->cells.depth[row], (unsigned)stated[row],
                plan_has(self->plan, KEY_PAD) && self->cells.depth[row] < stated[row]
                    ? "if it lost its leading zeros, set pad (--pad)"
                : has_key(self->plan->op->keys, KEY_TO_DEPTH)
                    ? "for the depth of the results, write to_depth (--to-depth) in place of depth"
                    : "leave depth out, or use parent or children to change it");
}

/* Later stages then need not ask whether a row is good. */
static void clear_cells_of_bad_rows(const batch *self, cell_columns *cells)
{
    for (size_t row = 0; (row = batch_find_state(self, row, ROW_OFF_GRID)) < self->count; row++)
        cell_put(cells, row, (qb_cell){0});
}

static void check_result_depth(batch *self, size_t row, unsigned depth)
{
    const notation *output = self->plan->shallowest;
    if (output && depth > output->deepest)
        REFUSE_ROW(self, row, KEY_TO,
                   "the result is at depth %u, but %s holds depths 0 to %u; use a lesser depth, or "
                   "set to (--to) to another notation",
                   depth, output->name, output->deepest);
}

/* Off the grid, each column but degrees says -1. Otherwise they are all empty. */
static void set_text_without_result(batch *self, size_t i, bool off_grid)
{
    const struct plan *plan = self->plan;
    results *found = &self->results;
    char *to = results_slot(found, i);
    for (size_t column = 0; column < plan->column_count; column++) {
        const column_type type = plan->columns[column]->type;
        if (column > 0)
            found->inner_ends[column - 1][i] = to;
        to[0] = '-';
        to[1] = '1';
        to += off_grid && type != COLUMN_DEGREES && type != COLUMN_WKT ? 2 : 0;
        *to++ = plan->separator;
    }
    found->ends[i] = to;
}

static void map_cells(batch *self)
{
    const struct plan *plan = self->plan;
    self->results.count = self->count;
    plan->op->map(self);
    if (plan->column_count == 0 && !plan->op->fold)
        return;
    if (plan->shallowest && plan->shallowest->deepest < QB_MAX_DEPTH)
        for (size_t row = 0; row < self->count; row++)
            check_result_depth(self, row, self->results.cells.depth[row]);
    clear_cells_of_bad_rows(self, &self->results.cells);
    if (plan->op->fold)
        return;
    plan_print(plan, self->kernel, &self->results);
    for (size_t row = 0; (row = batch_find_state(self, row, ROW_OFF_GRID)) < self->count; row++)
        set_text_without_result(self, row, self->states[row] == ROW_OFF_GRID);
}

void batch_read_cells(batch *self)
{
    const struct plan *plan = self->plan;
    key_set left = plan->varying | plan->fixed;
    self->has_ranges = false;
    for (key each; take_key(&left, &each);)
        batch_read_column(self, each);
    self->constant_rows = larger(self->constant_rows, self->count);

    if (plan->extras->pattern && has_key(plan->from->keys, KEY_TILE))
        path_pattern_read(plan->extras->pattern, self);
    else
        plan->from->read(self);
}

void batch_evaluate(batch *self)
{
    const struct plan *plan = self->plan;
    batch_read_cells(self);
    if (plan_has(plan, KEY_DEPTH) && !has_key(plan->from->keys, KEY_DEPTH))
        check_stated_depth(self);
    if (!batch_uses_cursor(self))
        map_cells(self);
}

bool batch_begin_row(batch *self, size_t row)
{
    const operation *op = self->plan->op;
    const forecast ahead = op->begin(self, row, self->cursor);
    const uint64_t most = self->columns[KEY_MAX_CELLS].low[row];
    if (ahead.total > most)
        REFUSE_ROW(self, row, KEY_MAX_CELLS,
                   "%s would give %s%s rows, but max_cells is %s; %s, or raise max_cells", op->name,
                   ahead.total == UINT64_MAX ? "at least " : "", grouped(ahead.total).text,
                   grouped(most).text, op->fewer);
    check_result_depth(self, row, ahead.depth);
    return row_is_good(self, row);
}

bool batch_next_results(batch *self)
{
    self->results.count = 0;
    self->plan->op->next(self->cursor, &self->results);
    if (self->results.count > 0)
        plan_print(self->plan, self->kernel, &self->results);
    return self->results.count > 0;
}
