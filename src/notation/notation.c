#include "notation/notation.h"

#include "batch/batch.h"
#include "text/memory.h"

#include <assert.h>

#define CELL_NOTATIONS                                                                             \
    &quadrant_notation, &grid_notation, &zorder_notation, &quadkey_notation, &tile_notation,       \
        &tms_notation, &hilbert_notation, &pmtiles_notation, &quadbin_notation, &xyz_notation,     \
        &mbtiles_notation, &point_notation, &point_shape_notation, &bounds_notation,               \
        &wkt_notation, &mercator_notation, &area_notation, &depth_notation, &offset_notation

const notation *const cell_notations[] = {CELL_NOTATIONS, NULL};
const notation *const centroid_notations[] = {&box_centroid_notation, CELL_NOTATIONS, NULL};

static_assert(COUNT_OF(cell_notations) - 1 <= MAX_CELL_NOTATIONS, "raise MAX_CELL_NOTATIONS");

const notation *const box_notations[] = {&degrees_box_notation, &grid_box_notation, &shape_notation,
                                         NULL};

const input_kind cell_input = {"cell", cell_notations, KEY_LON, .has_off_grid_mark = true};
const input_kind box_input = {
    "box or shape", box_notations, KEY_WEST,
    .same_for_all =
        "the job's own box or shape is used for every row, so each row is repeated with "
        "all of its results; to keep the rows that are in a box, use filter"};

static void read_no_place(batch *rows)
{
    memset(&rows->cells, 0, sizeof rows->cells);
}

const notation no_place_notation = {.name = "no cell", .read = read_no_place};

const notation *notation_find(const notation *const *among, span name)
{
    for (; *among; among++)
        if (span_is(name, (*among)->name) ||
            ((*among)->other_name && span_is(name, (*among)->other_name)))
            return *among;
    return NULL;
}

phrase notation_advice(const notation *const *among, span name, bool to_read)
{
    suggestion likely = {.typed = name};
    buffer names = {0};
    for (; *among; among++) {
        if (to_read ? !(*among)->read : notation_column_count(*among) == 0)
            continue;
        suggestion_offer(&likely, (*among)->name);
        buffer_add_listed(&names, (*among)->name);
    }
    const phrase all = phrase_of("use one of %s", buffer_string(&names));
    buffer_free(&names);
    return suggestion_advice(&likely, all.text);
}

phrase notation_key_lists(const notation *const *among)
{
    phrase lists = {""};
    for (; *among; among++)
        if ((*among)->read)
            lists = phrase_of("%s%s%s", lists.text, lists.text[0] ? " | " : "",
                              key_list(notation_own_keys(*among)).text);
    return lists;
}

size_t notation_column_count(const notation *self)
{
    size_t count = 0;
    while (count < MAX_NOTATION_COLUMNS && self->columns[count].name)
        count++;
    return count;
}

size_t notation_width(const notation *self)
{
    size_t width = 0;
    for (size_t i = 0; i < notation_column_count(self); i++)
        width += self->columns[i].width + 1;
    return width;
}

void notations_print(const notation *const *in, size_t count, size_t width, char separator,
                     const struct kernel *kernel, results *out)
{
    const size_t stride = width + SLOT_SLACK, rows = out->count;
    char *slots = buffer_reserve(&out->text, rows * stride);
#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++)
        out->ends[i] = slots + i * stride;
    out->stride = stride;
    out->separator = separator;
    out->column_count = 0;
    for (const notation *const *each = in; each < in + count; each++) {
        for (size_t i = 0; i < notation_column_count(*each); i++, out->column_count++) {
            if (out->column_count > 0)
                memcpy(out->inner_ends[out->column_count - 1], out->ends, rows * sizeof *out->ends);
            (*each)->columns[i].print(out, kernel, separator);
        }
    }
}
