#include "query/batch.h"

#include "text/print.h"

static forecast begin_neighbors(batch *rows, size_t row, void *cursor)
{
    qb_neighbors *neighbors = cursor;
    qb_neighbors_begin(neighbors, cell_at(&rows->cells, row), rows->columns[KEY_RADIUS].low[row],
                       rows->columns[KEY_WRAP].low[row]);
    return (forecast){neighbors->total, rows->cells.depth[row]};
}

static void next_neighbors(void *cursor, results *out)
{
    for (qb_cell cell;
         out->count < BATCH_ROWS &&
         qb_neighbors_next(cursor, &cell, &out->dx[out->count], &out->dy[out->count]);)
        cell_put(&out->cells, out->count++, cell);
}

static void write_offsets(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    for (size_t i = 0; i < out->count; i++) {
        results_end_column(out, i, print_offset(out->ends[i], out->dx[i]), separator);
        results_end_column(out, i, print_offset(out->ends[i], out->dy[i]), separator);
    }
}

const notation offset_notation = {
    .name = "offset",
    .only_for = "neighbors",
    .deepest = QB_MAX_DEPTH,
    .columns = {"dx", "dy"},
    .width = 2 * (INTEGER_WIDTH + 2),
    .write = write_offsets,
};

const operation neighbors_operation = {
    .name = "neighbors",
    .other_name = "neighbours",
    .summary = "list the square around a cell, row by row from the north-west",
    .example = "--quadkey 00 --to quadkey,offset",
    .keys = KEY_BIT(KEY_RADIUS) | KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_TO),
    .reads = &cell_input,

    .plot = PLOT_FAMILY,
    .cursor_size = sizeof(qb_neighbors),
    .begin = begin_neighbors,
    .next = next_neighbors,
    .fewer = "lower radius",
};
