#include "query/batch.h"

static forecast begin_cover(batch *rows, size_t row, void *cursor)
{
    qb_cover *cover = cursor;
    qb_cover_begin(cover, batch_box(rows, row), rows->columns[KEY_COMPACT].low[row]);
    return (forecast){cover->total, rows->cells.depth[row]};
}

static void next_cover(void *cursor, results *out)
{
    for (qb_cell cell; out->count < BATCH_ROWS && qb_cover_next(cursor, &cell);)
        cell_put(&out->cells, out->count++, cell);
}

const operation cover_operation = {
    .name = "cover",
    .summary = "list the cells that a box touches, in Z order",
    .example = "--west 175 --south 5 --east -175 --north 10 --depth 2",
    .keys = KEY_BIT(KEY_COMPACT) | KEY_BIT(KEY_TO),
    .reads = &box_input,
    .plot = PLOT_COVER,
    .cursor_size = sizeof(qb_cover),
    .begin = begin_cover,
    .next = next_cover,
    .fewer = "lower depth, set compact",
};
