#include "batch/batch.h"

#include "core/cell.h"

static void map_moves(batch *rows)
{
    const uint64_t *wrap = rows->columns[KEY_WRAP].low;
    for (size_t row = 0, count = rows->count; row < count; row++) {
        qb_cell cell = cell_at(&rows->cells, row);
        const bool stayed = cell_step(&cell, batch_offset(rows, row, KEY_DX),
                                      batch_offset(rows, row, KEY_DY), wrap[row] & 1);
        cell_put(&rows->results.cells, row, cell);
        rows->states[row] = (uint8_t)larger(rows->states[row], stayed ? ROW_OK : ROW_OFF_GRID);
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
