/* A cell as one number: its place on a curve, or an id that carries its depth. */
#include "batch/batch.h"

#include "text/print.h"

typedef qb_status index_decoder(qb_index index, unsigned depth, qb_cell *cell);
typedef qb_status id_decoder(uint64_t id, qb_cell *cell);

static inline void read_indexes(batch *rows, key which, index_decoder *decode)
{
    const key_column *values = &rows->columns[which];
    for (size_t row = 0; row < rows->count; row++) {
        const unsigned depth = (unsigned)rows->columns[KEY_DEPTH].low[row];
        const qb_index index = {values->high[row], values->low[row]};
        qb_cell cell = {0};
        if ((values->forms[row] || decode(index, depth, &cell) != QB_OK) &&
            !batch_mark_if_missing(rows, row, which))
            REFUSE_ROW(rows, row, which, "%s %s is off the grid; at depth %u use 0 to %s",
                       key_table[which].name, batch_quote(rows, row, which).text, depth,
                       index_phrase(last_curve_index(depth)).text);
        cell_put(&rows->cells, row, cell);
    }
}

static inline void read_ids(batch *rows, key which, id_decoder *decode, const char *range)
{
    const key_column *values = &rows->columns[which];
    for (size_t row = 0; row < rows->count; row++) {
        qb_cell cell = {0};
        const qb_status status = values->forms[row] || values->high[row]
                                     ? QB_OUT_OF_RANGE
                                     : decode(values->low[row], &cell);
        if (status != QB_OK && !batch_mark_if_missing(rows, row, which))
            REFUSE_ROW(rows, row, which, "%s %s %s; %s", key_table[which].name,
                       batch_quote(rows, row, which).text,
                       status == QB_MALFORMED
                           ? "has padding bits that are not all ones, as if it had been rounded"
                           : "is out of range",
                       range);
        cell_put(&rows->cells, row, cell);
    }
}

static void read_zorder(batch *rows)
{
    read_indexes(rows, KEY_ZORDER, qb_cell_from_zorder);
}

static void read_hilbert(batch *rows)
{
    read_indexes(rows, KEY_HILBERT, qb_cell_from_hilbert);
}

static void read_pmtiles(batch *rows)
{
    read_ids(rows, KEY_PMTILES, qb_cell_from_pmtiles,
             "ids run from 0 to 6148914691236517204, for depths 0 to 31");
}

static void read_quadbin(batch *rows)
{
    read_ids(rows, KEY_QUADBIN, qb_cell_from_quadbin,
             "give every digit of an id from 5192650370358181887 to 5309743960669814783, for "
             "depths 0 to 26");
}

void write_numbers(results *out, const struct kernel *kernel, const number_column *numbers,
                   bool are_offsets, char separator)
{
    static const uint64_t zeros[BATCH_ROWS];
    const size_t count = out->count;
    if (memcmp(numbers->high, zeros, count * sizeof *zeros) == 0)
        kernel->print_integers(numbers->low, count, separator, out->ends);
    else if (are_offsets)
        for (size_t i = 0; i < count; i++)
            results_end_column(
                out, i, print_offset(out->ends[i], (qb_offset){numbers->low[i], numbers->high[i]}),
                separator);
    else
        for (size_t i = 0; i < count; i++)
            results_end_column(
                out, i, print_index(out->ends[i], index_value(number_at(numbers, i))), separator);
}

void write_first_numbers(results *out, const struct kernel *kernel, char separator)
{
    write_numbers(out, kernel, &out->numbers[0], false, separator);
}

static void write_interleaved(results *out, const struct kernel *kernel, const cell_columns *cells,
                              char separator)
{
    uint64_t indexes[BATCH_ROWS];
    if (kernel->interleave(cells, out->count, indexes)) {
        kernel->print_integers(indexes, out->count, separator, out->ends);
        return;
    }
    for (size_t i = 0; i < out->count; i++)
        results_end_column(
            out, i, print_index(out->ends[i], interleave(cells->row[i], cells->col[i])), separator);
}

static void write_zorder(results *out, const struct kernel *kernel, char separator)
{
    write_interleaved(out, kernel, &out->cells, separator);
}

static void write_hilbert(results *out, const struct kernel *kernel, char separator)
{
    kernel->hilbert_as_zorder(&out->cells, out->count, &out->as_zorder);
    write_interleaved(out, kernel, &out->as_zorder, separator);
}

static void write_pmtiles(results *out, const struct kernel *kernel, char separator)
{
    uint64_t ids[BATCH_ROWS];
    kernel->hilbert_as_zorder(&out->cells, out->count, &out->as_zorder);
    kernel->interleave(&out->as_zorder, out->count, ids);
    for (size_t i = 0; i < out->count; i++)
        ids[i] += cells_above(out->cells.depth[i]);
    kernel->print_integers(ids, out->count, separator, out->ends);
}

static void write_quadbin(results *out, const struct kernel *kernel, char separator)
{
    uint64_t ids[BATCH_ROWS];
    for (size_t i = 0; i < out->count; i++)
        qb_cell_to_quadbin(cell_at(&out->cells, i), &ids[i]);
    kernel->print_integers(ids, out->count, separator, out->ends);
}

const notation zorder_notation = {
    .name = "zorder",
    .other_name = "morton",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_ZORDER),
    .binds_depth_header = true,
    .read = read_zorder,
    .columns = {{"zorder", COLUMN_INDEX, INDEX_WIDTH, write_zorder}},
    .omits_depth = true,
};

const notation hilbert_notation = {
    .name = "hilbert",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_HILBERT),
    .binds_depth_header = true,
    .read = read_hilbert,
    .columns = {{"hilbert", COLUMN_INDEX, INDEX_WIDTH, write_hilbert}},
    .omits_depth = true,
};

const notation pmtiles_notation = {
    .name = "pmtiles",
    .deepest = QB_MAX_PMTILES_DEPTH,
    .keys = KEY_BIT(KEY_PMTILES),
    .read = read_pmtiles,
    .columns = {{"pmtiles", COLUMN_INDEX, INTEGER_WIDTH, write_pmtiles}},
};

const notation quadbin_notation = {
    .name = "quadbin",
    .deepest = QB_MAX_QUADBIN_DEPTH,
    .keys = KEY_BIT(KEY_QUADBIN),
    .read = read_quadbin,
    .columns = {{"quadbin", COLUMN_INDEX, INTEGER_WIDTH, write_quadbin}},
};
