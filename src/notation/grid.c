/* Depths, rows and columns as numbers: for a cell, for a box, and as a tile's z/x/y. */
#include "batch/batch.h"
#include "notation/row_area.h"

#include "text/print.h"

enum { DEPTH_WIDTH = 2, TILE_WIDTH = DEPTH_WIDTH + 2 * (INTEGER_WIDTH + 1) };

static void refuse_position(batch *rows, size_t row, key which, unsigned depth)
{
    if (!batch_mark_if_missing(rows, row, which))
        REFUSE_ROW(rows, row, which, "%s %s is off the grid; at depth %u use 0 to %s",
                   key_table[which].name, batch_quote(rows, row, which).text, depth,
                   index_phrase(last_index(depth)).text);
}

static void read_corner(batch *rows, key depth_key, key row_key, key col_key, cell_columns *into)
{
    const uint64_t *depths = rows->columns[depth_key].low;
    const key_column *down = &rows->columns[row_key], *across = &rows->columns[col_key];
    const size_t count = rows->count;
    uint64_t excess = down->may_be_negative | across->may_be_negative;
    memcpy(into->row, down->low, count * sizeof *into->row);
    memcpy(into->col, across->low, count * sizeof *into->col);
    /* At depth 64 the shift is 0, so good rows look out of range. The exact check below clears
     * them. */
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        excess |= (down->low[row] | across->low[row]) >> (depths[row] & 63);
        into->depth[row] = (uint8_t)depths[row];
    }
    for (size_t row = 0; excess != 0 && row < count; row++) {
        const uint64_t last = last_index(into->depth[row]);
        const bool is_bad_row = down->low[row] > last || down->forms[row];
        if (is_bad_row || across->low[row] > last || across->forms[row]) {
            refuse_position(rows, row, is_bad_row ? row_key : col_key, into->depth[row]);
            cell_put(into, row, (qb_cell){0});
        }
    }
}

static void read_grid(batch *rows)
{
    read_corner(rows, KEY_DEPTH, KEY_ROW, KEY_COL, &rows->cells);
}

static void read_xyz(batch *rows)
{
    read_corner(rows, KEY_Z, KEY_Y, KEY_X, &rows->cells);
}

static void read_mbtiles(batch *rows)
{
    read_corner(rows, KEY_ZOOM_LEVEL, KEY_TILE_ROW, KEY_TILE_COLUMN, &rows->cells);
    for (size_t row = 0; row < rows->count; row++)
        rows->cells.row[row] ^= last_index(rows->cells.depth[row]);
}

static void check_order(batch *rows, size_t row, key min, key max)
{
    if (rows->columns[min].low[row] > rows->columns[max].low[row])
        REFUSE_ROW(rows, row, min, "%s %s is above %s %s; swap them", key_table[min].name,
                   batch_quote(rows, row, min).text, key_table[max].name,
                   batch_quote(rows, row, max).text);
}

static void read_grid_box(batch *rows)
{
    read_corner(rows, KEY_DEPTH, KEY_ROW_MIN, KEY_COL_MIN, &rows->cells);
    read_corner(rows, KEY_DEPTH, KEY_ROW_MAX, KEY_COL_MAX, &rows->far_corners);
    for (size_t row = 0; row < rows->count; row++) {
        check_order(rows, row, KEY_ROW_MIN, KEY_ROW_MAX);
        check_order(rows, row, KEY_COL_MIN, KEY_COL_MAX);
        if (batch_shallowest(rows, row, KEY_DEPTH) < rows->cells.depth[row])
            REFUSE_ROW(rows, row, KEY_DEPTH,
                       "depth %s is a range, but rows and columns are of one depth; give that, or "
                       "give the box in degrees",
                       batch_quote(rows, row, KEY_DEPTH).text);
    }
}

/* A box of whole cells is the same under every rule. */
static bool find_grid_box(batch *rows, size_t row, row_area *found)
{
    found->is_box = true;
    found->box = batch_box(rows, row);
    return true;
}

enum { TILE_Z, TILE_X, TILE_Y, TILE_PARTS };

/* A part that is not there is empty, and the last takes any surplus, so neither is a number. */
static void split_tile(span text, span parts[TILE_PARTS][BATCH_ROWS], size_t row)
{
    for (size_t part = TILE_Z; part < TILE_Y; part++) {
        size_t size = 0;
        uint64_t found = 0;
        for (; size < text.size && !(found = word_find(load_word(text.data + size), '/'));)
            size += 8;
        size = smaller(found ? size + lowest_bit(found) / 8 : size, text.size);
        parts[part][row] = (span){text.data, size};
        text = span_from(text, smaller(size + 1, text.size));
    }
    parts[TILE_Y][row] = text;
}

static qb_cell read_odd_tile(batch *rows, size_t row, key which, span parts[][BATCH_ROWS])
{
    const char *name = key_table[which].name;
    uint128 values[TILE_PARTS] = {0};
    bool is_numeric = true, any_negative = false;
    if (batch_mark_if_missing(rows, row, which))
        return (qb_cell){0};
    split_tile(parse_unwrap(rows->columns[which].fields[row]), parts, row);
    for (size_t part = 0; part < TILE_PARTS; part++) {
        bool negative = false;
        is_numeric &= parse_index(parts[part][row], true, &values[part], &negative) == PARSE_OK;
        any_negative |= negative;
    }
    const unsigned depth = (unsigned)values[TILE_Z];
    if (!is_numeric)
        REFUSE_JUNK(rows, row, which, "%s %s is not z/x/y; write three whole numbers, like 3/3/6",
                    name, batch_quote(rows, row, which).text);
    else if (values[TILE_Z] > QB_MAX_DEPTH)
        REFUSE_ROW(rows, row, which, "%s %s is too deep; z comes first, and can be 0 to %d", name,
                   batch_quote(rows, row, which).text, QB_MAX_DEPTH);
    else if (any_negative || (values[TILE_X] | values[TILE_Y]) > last_index(depth))
        REFUSE_ROW(rows, row, which, "%s %s is off the grid; at depth %u, x and y can be 0 to %s",
                   name, batch_quote(rows, row, which).text, depth,
                   index_phrase(last_index(depth)).text);
    else
        return (qb_cell){(uint64_t)values[TILE_Y], (uint64_t)values[TILE_X], (uint8_t)depth};
    return (qb_cell){0};
}

static void read_slashed(batch *rows, key which)
{
    span parts[TILE_PARTS][BATCH_ROWS];
    uint64_t values[TILE_PARTS][BATCH_ROWS];
    uint8_t forms[TILE_PARTS][BATCH_ROWS];
    for (size_t row = 0; row < rows->count; row++)
        split_tile(rows->columns[which].fields[row], parts, row);
    for (size_t part = 0; part < TILE_PARTS; part++)
        rows->kernel->parse_integers(parts[part], rows->count, values[part], forms[part]);
    for (size_t row = 0; row < rows->count; row++) {
        qb_cell cell = {values[TILE_Y][row], values[TILE_X][row], (uint8_t)values[TILE_Z][row]};
        if (forms[TILE_Z][row] | forms[TILE_X][row] | forms[TILE_Y][row] ||
            values[TILE_Z][row] > QB_MAX_DEPTH || (cell.row | cell.col) > last_index(cell.depth))
            cell = read_odd_tile(rows, row, which, parts);
        cell.row ^= which == KEY_TMS ? last_index(cell.depth) : 0;
        cell_put(&rows->cells, row, cell);
    }
}

static void read_tiles(batch *rows)
{
    read_slashed(rows, KEY_TILE);
}

static void read_tms(batch *rows)
{
    read_slashed(rows, KEY_TMS);
}

static void write_depths(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    for (size_t i = 0; i < out->count; i++) {
        const unsigned depth = out->cells.depth[i];
        char *to = out->ends[i];
        *to = (char)('0' + depth / 10);
        to += depth >= 10;
        *to = (char)('0' + depth % 10);
        results_end_column(out, i, to + 1, separator);
    }
}

static void write_rows(results *out, const struct kernel *kernel, char separator)
{
    kernel->print_integers(out->cells.row, out->count, separator, out->ends);
}

static void write_cols(results *out, const struct kernel *kernel, char separator)
{
    kernel->print_integers(out->cells.col, out->count, separator, out->ends);
}

static void write_rows_from_bottom(results *out, const struct kernel *kernel, char separator)
{
    uint64_t from_bottom[BATCH_ROWS];
    for (size_t i = 0; i < out->count; i++)
        from_bottom[i] = last_index(out->cells.depth[i]) - out->cells.row[i];
    kernel->print_integers(from_bottom, out->count, separator, out->ends);
}

static void write_tiles(results *out, const struct kernel *kernel, char separator)
{
    write_depths(out, kernel, '/');
    write_cols(out, kernel, '/');
    write_rows(out, kernel, separator);
}

static void write_tms(results *out, const struct kernel *kernel, char separator)
{
    write_depths(out, kernel, '/');
    write_cols(out, kernel, '/');
    write_rows_from_bottom(out, kernel, separator);
}

const notation grid_notation = {
    .name = "grid",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_ROW) | KEY_BIT(KEY_COL),
    .binds_depth_header = true,
    .read = read_grid,
    .columns = {{"depth", COLUMN_NUMBER, DEPTH_WIDTH, write_depths},
                {"row", COLUMN_NUMBER, INTEGER_WIDTH, write_rows},
                {"col", COLUMN_NUMBER, INTEGER_WIDTH, write_cols}},
};

const notation grid_box_notation = {
    .name = "grid",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_ROW_MIN) | KEY_BIT(KEY_COL_MIN) |
            KEY_BIT(KEY_ROW_MAX) | KEY_BIT(KEY_COL_MAX),
    .read = read_grid_box,
    .find_area = find_grid_box,
};

const notation tile_notation = {
    .name = "tile",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_TILE),
    .read = read_tiles,
    .columns = {{"tile", COLUMN_TILE, TILE_WIDTH, write_tiles}},
};

const notation tms_notation = {
    .name = "tms",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_TMS),
    .read = read_tms,
    .columns = {{"tms", COLUMN_TILE, TILE_WIDTH, write_tms}},
};

const notation xyz_notation = {
    .name = "xyz",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_Z) | KEY_BIT(KEY_X) | KEY_BIT(KEY_Y),
    .is_fallback = true,
    .read = read_xyz,
    .columns = {{"z", COLUMN_NUMBER, DEPTH_WIDTH, write_depths},
                {"x", COLUMN_NUMBER, INTEGER_WIDTH, write_cols},
                {"y", COLUMN_NUMBER, INTEGER_WIDTH, write_rows}},
};

const notation mbtiles_notation = {
    .name = "mbtiles",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_ZOOM_LEVEL) | KEY_BIT(KEY_TILE_COLUMN) | KEY_BIT(KEY_TILE_ROW),
    .is_fallback = true,
    .read = read_mbtiles,
    .columns = {{"zoom_level", COLUMN_NUMBER, DEPTH_WIDTH, write_depths},
                {"tile_column", COLUMN_NUMBER, INTEGER_WIDTH, write_cols},
                {"tile_row", COLUMN_NUMBER, INTEGER_WIDTH, write_rows_from_bottom}},
};

const notation depth_notation = {
    .name = "depth",
    .other_name = "zoom",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"depth", COLUMN_NUMBER, DEPTH_WIDTH, write_depths}},
};
