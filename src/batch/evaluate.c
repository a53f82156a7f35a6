#include "batch/evaluate.h"

#include "notation/path.h"

static void check_stated_depth(batch *self)
{
    const uint64_t *stated = self->columns[KEY_DEPTH].low;
    const bool is_handed = self->plan->takes_earlier_cell;
    const key held_in = first_key(self->plan->from->keys);
    for (size_t row = 0; row < self->count; row++)
        if (self->cells.depth[row] != stated[row])
            REFUSE_ROW(
                self, row, held_in, "%s %s is at depth %u, but depth is %u; %s",
                is_handed ? "the" : key_table[held_in].name,
                is_handed ? "cell" : batch_quote(self, row, held_in).text, self->cells.depth[row],
                (unsigned)stated[row],
                plan_has(self->plan, KEY_PAD) && self->cells.depth[row] < stated[row]
                    ? "if it lost its leading zeros, set pad (--pad)"
                : has_key(self->plan->op->keys, KEY_TO_DEPTH)
                    ? "for the depth of the results, write to_depth (--to-depth) in place of depth"
                    : "leave depth out, or use parent or children to change it");
}

/* Lists the rows that have no result, and returns how many. They come at random, so no branch
 * depends on a row's state. */
static size_t list_bad_rows(const uint8_t *states, size_t count, uint8_t rows[BATCH_ROWS])
{
    size_t listed = 0;
    for (size_t row = find_state(states, count, 0, ROW_OFF_GRID); row < count; row++) {
        rows[listed] = (uint8_t)row;
        listed += states[row] >= ROW_OFF_GRID;
    }
    return listed;
}

/* Later stages then need not ask whether a row is good. */
static void clear_cells_of_bad_rows(const batch *self, cell_columns *cells)
{
    uint8_t bad[BATCH_ROWS];
    for (size_t i = list_bad_rows(self->states, self->count, bad); i-- > 0;)
        cell_put(cells, bad[i], (qb_cell){0});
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

/* Off the grid, each column says -1, unless that could be a true value of it. Otherwise they are
 * all empty. */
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
        const bool is_blank = type == COLUMN_DEGREES || type == COLUMN_WKT ||
                              type == COLUMN_MEASURE || plan->op == &offset_operation;
        to += off_grid && !is_blank ? 2 : 0;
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
    const unsigned deepest = plan->shallowest ? plan->shallowest->deepest : QB_MAX_DEPTH;
    for (size_t row = 0; deepest < QB_MAX_DEPTH && row < self->count; row++)
        if (self->results.cells.depth[row] > deepest)
            check_result_depth(self, row, self->results.cells.depth[row]);
    clear_cells_of_bad_rows(self, &self->results.cells);
}

void batch_print(batch *self, const uint8_t *states)
{
    const size_t count = self->results.count;
    if (self->is_printed || self->plan->column_count == 0)
        return;
    self->is_printed = true;
    plan_print(self->plan, self->kernel, &self->results);
    uint8_t bad[BATCH_ROWS];
    for (size_t i = states ? list_bad_rows(states, count, bad) : 0; i-- > 0;)
        set_text_without_result(self, bad[i], states[bad[i]] == ROW_OFF_GRID);
}

/* Puts each cell's bounds in the columns of a box, which are then read as a user's would be. */
static void give_boxes_of_cells(batch *self)
{
    for (size_t row = 0; row < self->count; row++) {
        const qb_cell cell = cell_at(&self->cells, row);
        qb_bounds bounds = {0};
        if (qb_cell_to_bounds(cell, &bounds) != QB_OK)
            REFUSE_ROW(self, row, NO_KEY,
                       "the cell is at depth %u, but only cells to depth %d have a box in degrees; "
                       "use its parent",
                       cell.depth, QB_MAX_DEGREES_DEPTH);
        self->columns[KEY_WEST].degrees[row] = bounds.west;
        self->columns[KEY_SOUTH].degrees[row] = bounds.south;
        self->columns[KEY_EAST].degrees[row] = bounds.east;
        self->columns[KEY_NORTH].degrees[row] = bounds.north;
    }
}

void batch_read_cells(batch *self)
{
    const struct plan *plan = self->plan;
    key_set left = plan->varying | plan->fixed;
    self->has_ranges = false;
    for (key each; take_key(&left, &each);)
        batch_read_column(self, each);
    self->constant_rows = larger(self->constant_rows, self->count);

    if (plan->takes_earlier_cell && !plan->from->find_area)
        return;
    if (plan->takes_earlier_cell)
        give_boxes_of_cells(self);
    if (plan->extras->pattern && has_key(plan->from->keys, KEY_TILE))
        path_pattern_read(plan->extras->pattern, self);
    else
        plan->from->read(self);
}

void batch_evaluate(batch *self)
{
    const struct plan *plan = self->plan;
    batch_read_cells(self);
    const bool has_own_depth =
        plan->takes_earlier_cell ? !plan->from->find_area : !has_key(plan->from->keys, KEY_DEPTH);
    if (plan_has(plan, KEY_DEPTH) && has_own_depth && plan->from != &no_place_notation)
        check_stated_depth(self);
    batch_clear_results(self);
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
    batch_clear_results(self);
    self->plan->op->next(self->cursor, &self->results);
    if (self->results.count > 0)
        batch_print(self, NULL);
    return self->results.count > 0;
}

results *batch_result_of_row(batch *self, size_t row, size_t *i)
{
    if (!batch_uses_cursor(self)) {
        batch_print(self, self->states);
        *i = row;
        return &self->results;
    }
    batch_clear_results(self);
    self->results.count = 1;
    cell_put(&self->results.cells, *i = 0, (qb_cell){0});
    batch_print(self, (const uint8_t[8]){self->states[row]});
    return &self->results;
}
