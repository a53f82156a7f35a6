#include "batch/batch.h"

static void map_moves(batch *rows)
{
    const key_column *dx = &rows->columns[KEY_DX], *dy = &rows->columns[KEY_DY];
    uint8_t has_left[BATCH_ROWS];
    rows->kernel->move_cells(&rows->cells, rows->count, (offset_column){dx->low, dx->forms},
                             (offset_column){dy->low, dy->forms}, rows->columns[KEY_WRAP].low,
                             &rows->results.cells, has_left);
    for (size_t row = 0, count = rows->count; row < count; row++) {
        const uint8_t least = has_left[row] ? ROW_OFF_GRID : ROW_OK;
        rows->states[row] = rows->states[row] > least ? rows->states[row] : least;
    }
}

const operation move_operation = {
    .name = "move",
    .summary = "move a cell dx right and dy up; off the grid the answer is -1",
    .example = "--quadrant 341 --dx 2 --dy 1",
    .keys = KEY_BIT(KEY_DX) | KEY_BIT(KEY_DY) | KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_TO),
    .header_keys = KEY_BIT(KEY_DX) | KEY_BIT(KEY_DY),
    .reads = &cell_input,
    .plot = PLOT_MOVES,
    .map = map_moves,
};
