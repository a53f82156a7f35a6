#include "batch/batch.h"

void map_unchanged(batch *rows)
{
    rows->results.cells = rows->cells;
}

const operation convert_operation = {
    .name = "convert",
    .summary = "write a cell in other notations",
    .example = "--lon -122.3321 --lat 47.6062 --depth 12 --to quadkey,tile",
    .keys = KEY_BIT(KEY_TO),
    .reads = &cell_input,
    .map = map_unchanged,
};

const operation zorder_operation = {
    .name = "zorder",
    .other_name = "morton",
    .summary = "find a cell's place in Z order",
    .example = "--depth 2 --row 3 --col 1",
    .reads = &cell_input,
    .appends = &zorder_notation,
    .map = map_unchanged,
};
