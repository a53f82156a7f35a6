#include "kernel/box_batches.h"
#include "notation/row_area.h"

typedef struct {
    area_cover of_area; /* first, for area_cursor_end */
    batch *rows;
    size_t row;
    unsigned depth, deepest;
    bool compact, is_box;
    box_cover of_box;
} cover_cursor;

/* The cells at all the depths together. Unless it `is_exact`, the count of a shape or region may be
 * too high. Once that passes the limit, counting stops and gives UINT64_MAX. */
static uint64_t count_cells(cover_cursor *self, bool is_exact, uint64_t limit)
{
    uint64_t total = 0;
    for (unsigned depth = self->deepest + 1; depth-- > self->depth;) {
        row_area place;
        batch_area(self->rows, self->row, depth, &place);
        if (place.is_box)
            box_cover_begin(&self->of_box, place.box, self->compact);
        else if (total > limit)
            return UINT64_MAX;
        total = add_saturating(
            total, place.is_box ? self->of_box.total
                   : is_exact ? area_count(&self->of_area, place.area, self->compact, limit - total)
                              : area_count_roughly(&self->of_area, place.area, limit - total));
    }
    return total;
}

static bool begin_depth(cover_cursor *self)
{
    row_area place;
    if (!batch_area(self->rows, self->row, self->depth, &place))
        return false;
    self->is_box = place.is_box;
    if (place.is_box)
        box_cover_begin(&self->of_box, place.box, self->compact);
    else
        area_cover_begin(&self->of_area, place.area);
    return true;
}

static forecast begin_cover(batch *rows, size_t row, void *cursor)
{
    cover_cursor *self = cursor;
    const uint64_t limit = rows->columns[KEY_MAX_CELLS].low[row];
    self->rows = rows;
    self->row = row;
    self->depth = batch_shallowest(rows, row, KEY_DEPTH);
    self->deepest = rows->cells.depth[row];
    self->compact = rows->columns[KEY_COMPACT].low[row];
    if (self->compact && self->depth < self->deepest)
        REFUSE_ROW(rows, row, KEY_DEPTH,
                   "depth %s is a range, but a compact cover has mixed depths already; give one "
                   "depth, or leave compact out",
                   batch_quote(rows, row, KEY_DEPTH).text);
    row_area place;
    if (!row_is_good(rows, row) || !batch_area(rows, row, self->deepest, &place))
        return (forecast){0};
    if (place.is_box && self->depth == self->deepest) {
        begin_depth(self);
        return (forecast){self->of_box.total, self->deepest};
    }
    uint64_t total = count_cells(self, false, limit);
    const bool is_long =
        !place.is_box && batch_limit_walks(rows, row, &self->of_area, place.area, false);
    if (total > limit)
        total = count_cells(self, true, limit);
    /* A row cannot be refused once it has results, and listing follows edges that counting skips.
     * So a long outline is walked once here, to see whether it takes too long. */
    if (is_long && total <= limit) {
        area_cover_begin(&self->of_area, place.area);
        for (index_run run; area_cover_next_range(&self->of_area, &run);)
            ;
    }
    if (!batch_unlimit_walks(rows, row, &self->of_area))
        return (forecast){0};
    if (total <= limit)
        begin_depth(self);
    else if (!place.is_box)
        batch_refuse_large_area(rows, row);
    return (forecast){total, self->deepest};
}

static size_t fill_cells(cover_cursor *self, cell_columns *cells, size_t count)
{
    if (self->is_box)
        return count + box_cover_fill(&self->of_box, BATCH_ROWS - count, cells->row + count,
                                      cells->col + count, cells->depth + count);
    return self->compact ? area_cover_next_compact(&self->of_area, cells, count)
                         : area_cover_next_cells(&self->of_area, cells, count);
}

static void next_cover(void *cursor, results *out)
{
    cover_cursor *self = cursor;
    const size_t first = out->count;
    while ((out->count = fill_cells(self, &out->cells, out->count)) < BATCH_ROWS &&
           self->depth < self->deepest) {
        self->depth++;
        begin_depth(self);
    }
    if (self->compact)
        plan_split_empty_root(self->rows->plan, out, first);
}

const operation cover_operation = {
    .name = "cover",
    .summary = "list the cells of a box, shape or region, in Z order",
    .example = "--west 175 --south 5 --east -175 --north 10 --depth 2",
    .keys = AREA_KEYS | KEY_BIT(KEY_COMPACT) | KEY_BIT(KEY_TO),
    .ranged_keys = KEY_BIT(KEY_DEPTH),
    .reads = &box_input,
    .uses = USES_REGION,
    .plot = PLOT_WITH_QUERY,
    .cursor_size = sizeof(cover_cursor),
    .begin = begin_cover,
    .next = next_cover,
    .end = area_cursor_end,
    .fewer = "lower depth, try compact at a single depth",
};
