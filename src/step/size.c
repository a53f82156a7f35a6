#include "notation/row_area.h"
#include "text/print.h"

/* Which of the results' numbers holds what. */
enum { CELLS, HAS_WRAPPED };

typedef struct {
    area_cover of_area; /* first, for area_cursor_end */
    batch *rows;
    size_t row;
    unsigned depth, deepest;
} size_cursor;

static forecast begin_size(batch *rows, size_t row, void *cursor)
{
    size_cursor *self = cursor;
    row_area place;
    self->rows = rows;
    self->row = row;
    self->depth = batch_shallowest(rows, row, KEY_DEPTH);
    self->deepest = rows->cells.depth[row];
    if (!batch_area(rows, row, self->deepest, &place))
        return (forecast){0};
    /* A row cannot be refused once it has results, so a long walk is tried first. */
    if (!place.is_box && batch_limit_walks(rows, row, &self->of_area, place.area, true)) {
        area_size(&self->of_area, place.area);
        batch_unlimit_walks(rows, row, &self->of_area);
    }
    return (forecast){self->deepest - self->depth + 1, self->deepest};
}

static void next_size(void *cursor, results *out)
{
    size_cursor *self = cursor;
    out->geometry = GEOMETRY_NONE;
    for (; out->count < BATCH_ROWS && self->depth <= self->deepest; self->depth++, out->count++) {
        row_area place;
        batch_area(self->rows, self->row, self->depth, &place);
        const cover_size size = place.is_box
                                    ? (cover_size){box_size(place.box), box_size(place.box) == 0}
                                    : area_size(&self->of_area, place.area);
        cell_put(&out->cells, out->count, (qb_cell){.depth = (uint8_t)self->depth});
        number_put(&out->numbers[CELLS], out->count, index_of(size.count));
        out->numbers[HAS_WRAPPED].low[out->count] = size.wrapped;
    }
}

static void write_depths(results *out, const struct kernel *kernel, char separator)
{
    depth_notation.columns[0].print(out, kernel, separator);
}

/* 2^128 is printed as 2^128 - 1, whose last digit is 5, and that digit is then raised. */
static void write_sizes(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    for (size_t i = 0; i < out->count; i++) {
        const bool has_wrapped = out->numbers[HAS_WRAPPED].low[i];
        char *end = print_index(out->ends[i],
                                index_value(number_at(&out->numbers[CELLS], i)) - has_wrapped);
        end[-1] = (char)(end[-1] + has_wrapped);
        results_end_column(out, i, end, separator);
    }
}

static const notation size_notation = {
    .name = "size",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"depth", COLUMN_NUMBER, INTEGER_WIDTH, write_depths},
                {"cells", COLUMN_NUMBER, INDEX_WIDTH, write_sizes}},
};

const operation size_operation = {
    .name = "size",
    .summary = "count the cells of a cover, without listing them",
    .example = "--west 5.9 --south 45.8 --east 10.5 --north 47.8 --depth 12-14",
    .keys = AREA_KEYS,
    .ranged_keys = KEY_BIT(KEY_DEPTH),
    .reads = &box_input,
    .gives_no_cells = true,
    .uses = USES_REGION,
    .appends = &size_notation,
    .cursor_size = sizeof(size_cursor),
    .begin = begin_size,
    .next = next_size,
    .end = area_cursor_end,
    .fewer = "ask for fewer depths",
};
