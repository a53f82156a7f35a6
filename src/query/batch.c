#include "query/batch.h"

#include "text/memory.h"
#include "text/word.h"

#include <stdlib.h>

batch *batch_new(const kernel *cpu)
{
    batch *self = allocate(1, sizeof *self);
    self->cpu = cpu;
    return self;
}

void batch_free(batch *self)
{
    if (!self)
        return;
    buffer_free(&self->message_text);
    buffer_free(&self->results.text);
    free(self->cursor);
    free(self);
}

void batch_use_plan(batch *self, const plan *shape)
{
    self->plan = shape;
    self->constant_rows = 0;
    self->cursor = reallocate(self->cursor, 1, shape->op->cursor_size);
}

void batch_clear(batch *self)
{
    self->count = 0;
    self->message_text.size = 0;
    memset(self->states, ROW_OK, sizeof self->states);
}

bool batch_refuse(batch *self, size_t row, key blamed)
{
    if (!row_is_good(self, row))
        return false;
    self->states[row] = ROW_ERROR;
    self->blamed[row] = (uint8_t)blamed;
    return self->explains;
}

void batch_explain(batch *self, size_t row, const char *format, ...)
{
    const size_t start = self->message_text.size;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&self->message_text, format, arguments);
    va_end(arguments);
    self->messages[row] = buffer_since(&self->message_text, start);
}

size_t batch_find_state(const batch *self, size_t row, row_state least)
{
    for (; row < self->count; row += 8) {
        const uint64_t found =
            (load_word(self->states + row) + EACH_BYTE(0x80 - least)) & EACH_BYTE(0x80);
        if (found != 0)
            return smaller(row + lowest_bit(found) / 8, self->count);
    }
    return self->count;
}

static void check_stated_depth(batch *self)
{
    const uint64_t *stated = self->columns[KEY_DEPTH].low;
    const key held_in = first_key(self->plan->from->keys);
    for (size_t row = 0; row < self->count; row++)
        if (self->cells.depth[row] != stated[row])
            REFUSE_ROW(self, row, held_in, "%s %s is at depth %u, but depth is %u; %s",
                       key_table[held_in].name, batch_quote(self, row, held_in).text,
                       self->cells.depth[row], (unsigned)stated[row],
                       plan_has(self->plan, KEY_PAD) && self->cells.depth[row] < stated[row]
                           ? "if it lost its leading zeros, set pad (--pad)"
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
    if (depth > output->deepest)
        REFUSE_ROW(self, row, KEY_TO,
                   "the result is at depth %u, but %s holds depths 0 to %u; use a lesser depth, or "
                   "set to (--to) to another notation",
                   depth, output->name, output->deepest);
}

static void set_text_without_result(batch *self, size_t i, bool off_grid)
{
    const plan *shape = self->plan;
    char *slot = self->results.text.data + i * self->results.stride;
    if (off_grid)
        memcpy(slot, shape->off_grid, shape->off_grid_size);
    else
        memset(slot, shape->separator, shape->column_count);
    self->results.ends[i] = slot + (off_grid ? shape->off_grid_size : shape->column_count);
}

static void map_cells(batch *self)
{
    const plan *shape = self->plan;
    self->results.count = self->count;
    shape->op->map(self);
    if (shape->shallowest->deepest < QB_MAX_DEPTH)
        for (size_t row = 0; row < self->count; row++)
            check_result_depth(self, row, self->results.cells.depth[row]);
    clear_cells_of_bad_rows(self, &self->results.cells);
    if (shape->op->folds)
        return;
    plan_format(shape, self->cpu, &self->results);
    for (size_t row = 0; (row = batch_find_state(self, row, ROW_OFF_GRID)) < self->count; row++)
        set_text_without_result(self, row, self->states[row] == ROW_OFF_GRID);
}

void batch_evaluate(batch *self)
{
    const plan *shape = self->plan;
    key_set left = shape->varying | (self->count > self->constant_rows ? shape->fixed : 0);
    for (key each; take_key(&left, &each);)
        batch_read_column(self, each);
    self->constant_rows = larger(self->constant_rows, self->count);

    shape->from->read(self);
    if (plan_has(shape, KEY_DEPTH) && !has_key(shape->from->keys, KEY_DEPTH))
        check_stated_depth(self);
    if (shape->op->map)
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
        plan_format(self->plan, self->cpu, &self->results);
    return self->results.count > 0;
}
