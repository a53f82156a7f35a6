#include "batch/batch.h"

#include "text/print.h"

typedef struct {
    qb_neighbors around;
    bool centre_is_pending;
} square;

static forecast begin_neighbors(batch *rows, size_t row, void *cursor)
{
    square *self = cursor;
    const uint64_t radius =
        plan_has(rows->plan, KEY_RADIUS) ? rows->columns[KEY_RADIUS].low[row] : 1;
    qb_neighbors_begin(&self->around, cell_at(&rows->cells, row), radius,
                       rows->columns[KEY_WRAP].low[row]);
    self->centre_is_pending = rows->columns[KEY_INCLUDE_SELF].low[row];
    return (forecast){add_saturating(self->around.total, self->centre_is_pending),
                      rows->cells.depth[row]};
}

/* The cell itself comes in its place, just before the library steps over it. */
static bool next_in_square(square *self, qb_cell *cell, qb_offset *dx, qb_offset *dy)
{
    const qb_neighbors *around = &self->around;
    if (!self->centre_is_pending || around->row != around->centre.row ||
        around->step != around->west)
        return qb_neighbors_next(&self->around, cell, dx, dy);
    self->centre_is_pending = false;
    *cell = around->centre;
    *dx = *dy = (qb_offset){0};
    return true;
}

enum { OFFSET_DX, OFFSET_DY };

static void next_neighbors(void *cursor, results *out)
{
    qb_cell cell;
    qb_offset dx, dy;
    for (; out->count < BATCH_ROWS && next_in_square(cursor, &cell, &dx, &dy); out->count++) {
        cell_put(&out->cells, out->count, cell);
        number_put_offset(&out->numbers[OFFSET_DX], out->count, dx);
        number_put_offset(&out->numbers[OFFSET_DY], out->count, dy);
    }
}

static void write_dx(results *out, const struct kernel *kernel, char separator)
{
    write_numbers(out, kernel, &out->numbers[OFFSET_DX], true, separator);
}

static void write_dy(results *out, const struct kernel *kernel, char separator)
{
    write_numbers(out, kernel, &out->numbers[OFFSET_DY], true, separator);
}

const notation offset_notation = {
    .name = "offset",
    .only_for = "neighbors",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"dx", COLUMN_NUMBER, INTEGER_WIDTH + 1, write_dx},
                {"dy", COLUMN_NUMBER, INTEGER_WIDTH + 1, write_dy}},
};

const operation neighbors_operation = {
    .name = "neighbors",
    .other_name = "neighbours",
    .summary = "list the square around a cell, row by row from the north-west",
    .example = "--quadkey 00 --to quadkey,offset",
    .keys = KEY_BIT(KEY_RADIUS) | KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_INCLUDE_SELF) | KEY_BIT(KEY_TO),
    .reads = &cell_input,
    .plot = PLOT_WITH_QUERY,
    .cursor_size = sizeof(square),
    .begin = begin_neighbors,
    .next = next_neighbors,
    .fewer = "lower radius",
};
