/* A column's name can mislead: a `hilbert` may hold PMTiles ids, and a `quadkey` may be of another
 * grid. Only a second place in the same row can show that. */
#include "table/cross_check.h"

#include "batch/evaluate.h"
#include "core/cell.h"
#include "core/mercator.h"
#include "notation/row_area.h"
#include "text/memory.h"

#include <math.h>

/* In degrees: how far rounding may have moved a place, and a box's edge. */
static const double place_tolerance = 1e-3, edge_tolerance = 1e-6;

/* The edge rows of the map also hold all that is nearer to the poles. */
static const double last_latitude = 85.05;

static void refuse_other_operations(batch *rows, record_block *records, uint32_t column)
{
    const operation *own = rows->plan->op;
    span names[BATCH_ROWS];
    records->reader->read_column(records, column, false, names);
    for (size_t row = 0; row < rows->count; row++) {
        const operation *named =
            span_is(names[row], own->name) ? own : operation_find(span_trim(names[row]));
        if (named && named != own)
            REFUSE_ROW(rows, row, NO_KEY,
                       "the row's op is %s, but the job's is %s; give the row to a job with its "
                       "own op, or remove the column",
                       named->name, own->name);
    }
}

/* A quadrant needs no depth, so where that is missing, its length stands in. */
static void fill_missing_depths(batch *rows)
{
    static const char two_digits[130 + BUFFER_SLACK] =
        "000102030405060708091011121314151617181920212223242526272829303132"
        "3334353637383940414243444546474849505152535455565758596061626364";
    span *depths = rows->columns[KEY_DEPTH].fields;
    for (size_t row = 0; row < rows->count; row++) {
        span digits;
        if (!is_missing_value(depths[row]))
            continue;
        parse_cell_digits(rows->columns[KEY_QUADRANT].fields[row], &digits);
        if (digits.size > 0)
            depths[row] = (span){two_digits + 2 * smaller(digits.size, QB_MAX_DEPTH), 2};
    }
}

/* Some data sets have a tile's centre in degrees under tile_x and tile_y. */
static void advise_on_fractions(batch *rows, const binding *bound, const csv_record *names,
                                key across, key down)
{
    if (!rows->explains || rows->plan->op->reads->column_advice || !has_key(bound->keys, across) ||
        !has_key(bound->keys, down))
        return;
    const span lon = span_trim(csv_field(names, bound->columns[across]));
    const span lat = span_trim(csv_field(names, bound->columns[down]));
    for (size_t row = 0; (row = batch_find_state(rows, row, ROW_ERROR)) < rows->count; row++) {
        const key blamed = rows->blamed[row];
        if ((blamed == across || blamed == down) &&
            parse_integer(rows->columns[blamed].fields[row], false, &(qb_offset){0}) ==
                PARSE_FRACTION)
            batch_explain(rows, row,
                          "%s %s is not a whole number; drop the fraction or, if the columns are "
                          "degrees, use --column lon=%.*s --column lat=%.*s",
                          key_table[blamed].name, batch_quote(rows, row, blamed).text,
                          (int)lon.size, lon.data, (int)lat.size, lat.data);
    }
}

static bool is_cell(const notation *from)
{
    return !from->is_degrees && !from->find_area;
}

static bool is_shape(const notation *from)
{
    return has_key(from->keys, KEY_SHAPE);
}

static qb_bounds bounds_of_cell(qb_cell cell)
{
    qb_bounds bounds = {0};
    qb_cell_to_bounds(cell_ancestor(cell, (unsigned)smaller(cell.depth, QB_MAX_DEGREES_DEPTH)),
                      &bounds);
    return bounds;
}

/* Of a place that is no shape. East is never less than west, so it may pass 180. */
static qb_bounds bounds_of_place(const batch *rows, size_t row)
{
    const notation *from = rows->plan->from;
    if (from == &point_notation) {
        const double lon = rows->columns[KEY_LON].degrees[row];
        const double lat = rows->columns[KEY_LAT].degrees[row];
        return (qb_bounds){lon, lat, lon, lat};
    }
    qb_bounds bounds =
        from->is_degrees ? batch_bounds(rows, row) : bounds_of_cell(cell_at(&rows->cells, row));
    if (from == &grid_box_notation) {
        const qb_bounds far = bounds_of_cell(cell_at(&rows->far_corners, row));
        bounds = (qb_bounds){bounds.west, far.south, far.east, bounds.north};
    }
    bounds.east += bounds.east < bounds.west ? 360 : 0;
    return bounds;
}

static qb_bounds bounds_of_shape(const shape *found)
{
    return path_bounds(found, &(shape_path){.count = found->point_count});
}

/* Bing's sample code rounds a point to one of a tile's 256 pixels, so that much is allowed too. */
static bool bounds_meet(qb_bounds a, qb_bounds b)
{
    const double widths = a.east - a.west + b.east - b.west;
    const double slack = place_tolerance + widths / 256;
    const double apart = fabs(remainder((a.west + a.east - b.west - b.east) / 2, 360));
    return apart <= widths / 2 + slack && fmin(fmax(a.south, b.south), last_latitude) <=
                                              fmax(fmin(a.north, b.north), -last_latitude) + slack;
}

/* It is if it has the box's bounds, and fills them. */
static bool shape_is_box(const shape *found, qb_bounds box)
{
    const qb_bounds own = bounds_of_shape(found);
    const double width = own.east - own.west, height = own.north - own.south;
    double twice_area = 0;
    for (const shape_point *end = found->points + 1; end < found->points + found->point_count;
         end++)
        twice_area += (shape_point_unrolled(*end) - shape_point_unrolled(end[-1])) *
                      (end->lat + end[-1].lat - 2 * own.south);
    return found->path_count == 1 && (path_is_ring(found->paths) || shape_is_point(found)) &&
           fabs(remainder(own.west - box.west, 360)) <= edge_tolerance &&
           fabs(width - (box.east - box.west)) <= 2 * edge_tolerance &&
           fabs(own.south - box.south) <= edge_tolerance &&
           fabs(own.north - box.north) <= edge_tolerance &&
           width * height - fabs(twice_area) / 2 <= edge_tolerance * (width + height);
}

/* Takes the next number to five decimals, which is far quicker than to parse it. False unless it is
 * a plain one with up to three digits before its point. */
static bool take_rough_degrees(span *text, double *value)
{
    const char *at = text->data, *const end = at + text->size;
    while (at < end && !is_digit(*at))
        at++;
    const char *const start = at;
    const int before = at > text->data ? (uint8_t)at[-1] : '.';
    uint32_t digits = 0, scale = 1;
    for (; at < end && is_digit(*at); at++)
        digits = digits * 10 + (uint32_t)(*at - '0');
    const bool is_plain = before != '.' && at - start <= 3;
    for (at += at < end && *at == '.'; at < end && is_digit(*at) && scale < 100000; scale *= 10)
        digits = digits * 10 + (uint32_t)(*at++ - '0');
    while (at < end && is_digit(*at))
        at++;
    *value = (before == '-' ? -1.0 : 1.0) * digits / scale;
    *text = span_between(at, end);
    return is_plain && at < end && to_lower(*at) != 'e';
}

/* Most shapes that meet a place do so at their first corner, and then need not be parsed. */
static bool first_corner_meets(span text, const batch *places, size_t row)
{
    double lon, lat;
    if (!take_rough_degrees(&text, &lon) || !take_rough_degrees(&text, &lat))
        return false;
    if (!is_cell(places->plan->from))
        return bounds_meet(bounds_of_place(places, row), (qb_bounds){lon, lat, lon, lat});
    /* The same test in cells, as a cell's latitudes are costly. It allows a little less. */
    const qb_cell cell = cell_at(&places->cells, row);
    const double side = ldexp(1, cell.depth),
                 reach = 0.5 + 1.0 / 256 + side * place_tolerance / 400;
    return fabs((lon + 180) / 360 * side - (double)cell.col - 0.5) <= reach &&
           fabs(share_above(lat) * side - (double)cell.row - 0.5) <= reach;
}

/* A value that is no good shape says nothing against the place. */
static bool shape_disagrees(batch *shapes, const batch *places, size_t row)
{
    const span text = shapes->columns[KEY_SHAPE].fields[row];
    const bool is_box = places->plan->from->find_area != NULL;
    if ((!is_box && first_corner_meets(text, places, row)) || !looks_like_shape(text) ||
        problem_is_set(&shapes->failure))
        return false;
    const qb_bounds place = bounds_of_place(places, row);
    const shape *found = batch_read_shape(shapes, row);
    if (!found) /* Without the library for it, a box cannot be shown to be the shape. */
        return is_box && problem_is_set(&shapes->failure);
    return is_box ? !shape_is_box(found, place) : !bounds_meet(place, bounds_of_shape(found));
}

static bool places_disagree(batch *rows, batch *others, size_t row)
{
    if (is_shape(rows->plan->from)) {
        others->columns[KEY_SHAPE].fields[row] = rows->columns[KEY_SHAPE].fields[row];
        return shape_disagrees(others, others, row);
    }
    if (others->plan->from == &shape_notation)
        return shape_disagrees(others, rows, row);
    if (!is_cell(rows->plan->from) || !is_cell(others->plan->from))
        return !bounds_meet(bounds_of_place(rows, row), bounds_of_place(others, row));
    const unsigned depth = (unsigned)smaller(rows->cells.depth[row], others->cells.depth[row]);
    const qb_cell a = cell_ancestor(cell_at(&rows->cells, row), depth);
    const qb_cell b = cell_ancestor(cell_at(&others->cells, row), depth);
    return a.row != b.row || a.col != b.col;
}

static void compare_places(batch *rows, record_block *records, const binding *bound,
                           const notation *other)
{
    const struct reader *reader = records->reader;
    struct plan plan = *rows->plan;
    plan.from = other == &point_shape_notation ? &shape_notation : other;
    plan.varying = notation_own_keys(other);
    plan.fixed &= KEY_BIT(KEY_WRAP) | KEY_BIT(KEY_SNAP);
    if (!rows->other_places)
        rows->other_places = batch_new(rows->kernel);
    batch *others = rows->other_places;
    batch_use_plan(others, &plan);
    batch_clear(others);
    others->count = rows->count;
    key_set left = plan.varying;
    for (key each; take_key(&left, &each);)
        reader->read_column(records, bound->columns[each], each == KEY_SHAPE,
                            others->columns[each].fields);
    batch_read_cells(others);
    size_t row = 0;
    while (row < rows->count && !(rows->states[row] < ROW_MISSING && row_is_good(others, row) &&
                                  places_disagree(rows, others, row)))
        row++;
    others->plan = NULL;
    if (row == rows->count)
        return;
    rows->count = row;
    problem_free(&records->failure);
    problem_set(&records->failure, (location){NULL, reader->row_line(records, row)},
                "this row's %s and its %s are not the same place; %s",
                key_list(notation_own_keys(bound->from)).text, key_list(plan.varying).text,
                advise_on_from(plan.op, bound->from, other).text);
}

void evaluate_and_cross_check(batch *rows, record_block *records, const binding *bound,
                              const csv_record *names)
{
    if (has_key(bound->compared, KEY_OP))
        refuse_other_operations(rows, records, bound->columns[KEY_OP]);
    if (bound->from == &quadrant_notation && has_key(bound->keys, KEY_DEPTH))
        fill_missing_depths(rows);
    batch_evaluate(rows);
    if (names->count > 0) {
        advise_on_fractions(rows, bound, names, KEY_COL, KEY_ROW);
        advise_on_fractions(rows, bound, names, KEY_X, KEY_Y);
    }
    if ((bound->compared & PLACE_KEYS) == 0)
        return;
    for (const notation *const *each = operation_inputs(rows->plan->op); *each; each++) {
        const key_set own = notation_own_keys(*each);
        const bool needs_depth = has_key((*each)->keys, KEY_DEPTH) && !(*each)->is_degrees;
        /* A point beside a region's shape is for its label, which may stand anywhere. */
        const bool is_label = *each == &point_notation && is_shape(bound->from);
        if (own != 0 && (own & ~bound->compared) == 0 && !needs_depth && !is_label)
            compare_places(rows, records, bound, *each);
    }
}
