/* Evaluates a table's rows, and checks what no single value shows: that a row's `op` is the job's,
 * that its places agree, and that it is not another header. */
#include "table/table.h"

#include "batch/evaluate.h"
#include "core/cell.h"
#include "core/mercator.h"
#include "format/csv/head.h"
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
                       "the row's op is %s, but the job's is %s; " SHEET_ADVICE
                       ", or remove the column",
                       named->name, own->name);
    }
}

/* A quadrant needs no depth, so where that is missing, its length stands in. */
static void fill_missing_depths(batch *rows)
{
    span *depths = rows->columns[KEY_DEPTH].fields;
    for (size_t row = 0; row < rows->count; row++) {
        span digits;
        if (!is_missing_value(depths[row]))
            continue;
        parse_cell_digits(rows->columns[KEY_QUADRANT].fields[row], &digits);
        if (digits.size > 0)
            depths[row] = padded_two_digits(smaller(digits.size, QB_MAX_DEPTH));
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

/* Two places in a row. A column's name can mislead: a `hilbert` may hold PMTiles ids, and a
 * `quadkey` may be of another grid. Only a second place in the same row can show that. */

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

static void compare_all_places(batch *rows, record_block *records, const binding *bound)
{
    for (const notation *const *each = operation_inputs(rows->plan->op); *each; each++) {
        const key_set own = notation_own_keys(*each);
        const bool needs_depth = has_key((*each)->keys, KEY_DEPTH) && !(*each)->is_degrees;
        /* A point beside a region's shape is for its label, which may stand anywhere. */
        const bool is_label = *each == &point_notation && is_shape(bound->from);
        if (own != 0 && (own & ~bound->compared) == 0 && !needs_depth && !is_label)
            compare_places(rows, records, bound, *each);
    }
}

/* Second headers */

/* A row's text with its line end, and without the BOM of a file that was joined to the one above.
 */
static span line_of(const record_block *records, size_t row)
{
    span text = records->reader->row_text(records, row);
    text.size++;
    return span_from(text, span_starts_with(text, SPAN("\xef\xbb\xbf")) ? 3 : 0);
}

/* The table's column for a field of a second header. R's header has nothing over its row names. */
static uint32_t column_under(const table_head *self, const csv_record *line, uint32_t nth)
{
    return nth + (line->count + 1 == self->column_count && csv_field(&self->names, 0).size == 0);
}

/* Whether the line has the header's name for a key, or another of the key's names. */
static bool names_key(const table_head *self, const csv_record *line, key which)
{
    const span name = csv_field(&self->names, self->binding.columns[which]);
    for (size_t i = 0; i < line->count; i++) {
        const span text = span_trim(csv_field(line, i));
        if (text.size > 0 && !is_digit(text.data[0]) &&
            (names_match(text, name) || has_key(name_keys(text), which)))
            return true;
    }
    return false;
}

/* It names the header's place, or has another notation's names in that place's columns. */
static bool is_header(const table_head *self, const struct step *step, const csv_record *line)
{
    if (step->columns.given == 0 && header_keys(line) == 0)
        return false;
    bool names_all = true, names_any = false, has_other_name = false;
    key_set left = self->binding.keys & VALUE_KEYS;
    for (key each; take_key(&left, &each);) {
        const bool is_named = names_key(self, line, each);
        names_any |= is_named;
        names_all &= is_named || !has_key(PLACE_KEYS, each);
        has_other_name |=
            (name_keys(csv_field(line, self->binding.columns[each])) & PLACE_KEYS) != 0;
    }
    return (names_all && names_any) ||
           (has_other_name && !csv_has_number(line) && !step_names_place(step) &&
            binding_try_header(&(binding){0}, step, line));
}

static bool is_named_in_setting(const table_head *self, const struct step *step, uint32_t column)
{
    span name;
    for (size_t i = 0; step_named_column(step, i, &name); i++)
        if (header_find_name(&self->names, name).column == column)
            return true;
    return false;
}

static bool is_key_of_column(const binding *bound, span name, uint32_t column)
{
    const key_set named = name_keys(name) & bound->keys;
    return named != 0 && bound->columns[first_key(named)] == column;
}

/* Whether a second header has moved one of the first's names, or renamed a column that is used. */
static bool changes_columns(const table_head *self, const struct step *step, const csv_record *line)
{
    name_index known = name_index_make(&self->names);
    bool has_changed = false;
    for (uint32_t i = 0; i < line->count && !has_changed; i++) {
        const uint32_t column = column_under(self, line, i);
        const span name = csv_field(line, i), before = csv_field(&self->names, column);
        if (!names_match(name, before) && !is_key_of_column(&self->binding, name, column))
            has_changed = (name.size > 0 && name_index_find(&known, name).column != NO_COLUMN) ||
                          (name_keys(name) & self->binding.keys) != 0 ||
                          binding_reads_column(&self->binding, column) ||
                          is_named_in_setting(self, step, column);
    }
    name_index_free(&known);
    return has_changed;
}

static bool is_late_header(const struct step *step, span text, csv_record *line)
{
    /* The header may place rows in any way, if the tile was only assumed. */
    struct step as_given = *step;
    if (!step->settings[SET_COLUMNS])
        as_given.columns.given = 0;
    for (const char *each = CSV_DELIMITERS; *each; each++) {
        binding bound;
        /* Prose has spaces too, so there it takes the line's first word. */
        if (csv_read_padded(text, (char)(step->table.delimiter ? step->table.delimiter : *each),
                            line) != CSV_OK ||
            (*each == ' ' && !step_knows_name(step, csv_field(line, 0))) ||
            header_keys(line) == 0 || !binding_try_header(&bound, &as_given, line))
            continue;
        key_set left = bound.keys;
        for (key read; take_key(&left, &read);)
            if (step_knows_name(step, csv_field(line, bound.columns[read])))
                return true;
    }
    return false;
}

/* Whether the line has just the header's names, in any order. One word, or numbers alone, may be
 * a row's own text. */
static bool has_same_names(const table_head *self, const csv_record *line)
{
    /* Nearly every bad row lacks the first name, and so needs no index. */
    if (line->count < 2 || line->count != self->names.count ||
        !header_has(line, csv_field(&self->names, 0)))
        return false;
    name_index index = name_index_make(line);
    bool has_all = true, has_word = false;
    for (size_t i = 0; has_all && i < line->count; i++) {
        has_word |= !csv_is_numeric(csv_field(line, i));
        has_all = name_index_find(&index, csv_field(&self->names, i)).column != NO_COLUMN;
    }
    name_index_free(&index);
    return has_all && has_word;
}

/* A total reads no place, so a second header is not a bad row until this makes it one. */
static void mark_headers_as_bad(const table_head *self, record_block *records, batch *rows)
{
    bool starts_name[UINT8_MAX + 1] = {false};
    for (size_t i = 0; i < self->names.count; i++) {
        const span name = csv_field(&self->names, i);
        starts_name[name.size > 0 ? (uint8_t)name.data[0] : 0] = true;
    }
    span firsts[BATCH_ROWS];
    records->reader->read_column(records, 0, true, firsts);
    csv_record line = {0};
    for (size_t row = 0; row < rows->count; row++) {
        const span first = firsts[row];
        const bool may_be_name = starts_name[first.size > 0 ? (uint8_t)first.data[0] : 0];
        bool is_name = false;
        for (size_t i = 0; may_be_name && !is_name && i < self->names.count; i++)
            is_name = span_equals(first, csv_field(&self->names, i));
        if (is_name && csv_read(line_of(records, row), self->delimiter, &line) == CSV_OK &&
            has_same_names(self, &line))
            REFUSE_ROW(rows, row, NO_KEY, "the line repeats the header");
    }
    csv_record_free(&line);
}

/* Whether a key's name in a bad row shows a header. A position is the way to say that one such
 * word is the row's own text. */
static bool can_tell_header_by_keys(const table_head *self, const struct step *step)
{
    const key_set read = self->binding.keys & VALUE_KEYS;
    const bool is_one_position =
        __builtin_popcountll(read) == 1 && (read & step->columns.given) &&
        column_at_position(step->columns.text[first_key(read)]) != NO_COLUMN;
    return read != 0 && !is_one_position;
}

/* If it is, `line` has its fields. */
static bool is_second_header(const table_head *self, const struct step *step,
                             const record_block *records, const batch *rows, size_t row,
                             csv_record *line)
{
    /* A header is a missing row only if it has no name over a column that is read, as over pandas'
     * index. Missing rows are common, so they get the cheapest tests first. */
    if (rows->states[row] == ROW_MISSING) {
        if (self->lacks_header || (self->binding.keys & VALUE_KEYS) == 0)
            return false;
        const key first = first_key(self->binding.keys);
        if (rows->columns[first].fields[row].size > 0)
            return false;
        const span name = csv_field(&self->names, self->binding.columns[first]);
        const span text = records->reader->row_text(records, row);
        if (name.size == 0 || !span_has(text, name.data[0]) || !span_contains(text, name))
            return false;
    }
    const span text = line_of(records, row);
    if (self->lacks_header)
        return !step->settings[SET_HEADER] && is_late_header(step, text, line);
    return csv_read(text, self->delimiter, line) == CSV_OK &&
           (has_same_names(self, line) ||
            (can_tell_header_by_keys(self, step) && is_header(self, step, line)));
}

static void refuse_second_header(const table_head *self, record_block *records, size_t row,
                                 const csv_record *line)
{
    const location where = {NULL, records->reader->row_line(records, row)};
    const phrase text = quoted(records->reader->row_text(records, row));
    problem_free(&records->failure);
    if (self->lacks_header)
        problem_set(&records->failure, where,
                    "the line %s is a header, but rows stand above it; move it to the top or, if "
                    "they are titles, drop them with header_line (--header-line N, with this "
                    "line's number); if it is a row, set header to false (--no-header)",
                    text.text);
    else
        problem_set(&records->failure, where,
                    "the line %s is a second header, with names in other columns, as where two "
                    "tables are joined; give each table a job of its own%s",
                    text.text,
                    __builtin_popcountll(self->binding.keys & VALUE_KEYS) == 1 &&
                            !has_same_names(self, line)
                        ? "; if it is a row, give the column by position (--column KEY=N)"
                        : "");
}

/* Tiles are often listed as x, y, z. */
static void advise_on_xyz(batch *rows, size_t row)
{
    static const key keys[] = {KEY_Z, KEY_X, KEY_Y};
    qb_offset values[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (parse_integer(rows->columns[keys[i]].fields[row], false, &values[i]) != PARSE_OK ||
            values[i].negative)
            return;
    const uint64_t depth = values[2].magnitude;
    if (depth > QB_MAX_DEPTH ||
        (values[0].magnitude | values[1].magnitude) > last_index((unsigned)depth))
        return;
    const span message = batch_message(rows, row);
    batch_explain(rows, row,
                  "%s; the columns are read as z, x, y, so for x, y, z set columns (--column x=1 "
                  "--column y=2 --column z=3)",
                  phrase_of("%.*s", (int)message.size, message.data).text);
}

/* Looks at the bad and missing rows for another header, and for a better message. */
static void check_bad_rows(const table_head *self, const struct step *step, record_block *records,
                           batch *rows)
{
    if (records->reader != &csv_reader)
        return;
    if (step->from == &no_place_notation && self->names.count > 1)
        mark_headers_as_bad(self, records, rows);
    size_t row = batch_find_state(rows, 0, ROW_MISSING);
    if (row == rows->count)
        return;
    const bool is_bare_xyz = self->lacks_header && self->binding.from == &xyz_notation &&
                             (step->columns.given & PLACE_KEYS) == 0 &&
                             (xyz_notation.keys & ~self->binding.keys) == 0;
    csv_record line = {0};
    for (; row < rows->count; row = batch_find_state(rows, row + 1, ROW_MISSING)) {
        if (is_second_header(self, step, records, rows, row, &line)) {
            if (self->lacks_header || changes_columns(self, step, &line)) {
                refuse_second_header(self, records, row, &line);
                rows->count = row;
            } else if (rows->explains && rows->states[row] == ROW_ERROR) {
                batch_explain(rows, row,
                              "the line repeats the header, as where two tables are joined; "
                              "remove it, or leave it out with on_error (--on-error skip)");
            }
        } else if (is_bare_xyz && rows->explains && rows->states[row] == ROW_ERROR &&
                   has_key(xyz_notation.keys, (key)rows->blamed[row])) {
            advise_on_xyz(rows, row);
        }
    }
    csv_record_free(&line);
}

void table_evaluate(const table_input *self, record_block *records, batch *rows)
{
    const binding *bound = &self->head.binding;
    const csv_record *names = &self->head.names;
    if (has_key(bound->compared, KEY_OP))
        refuse_other_operations(rows, records, bound->columns[KEY_OP]);
    if (bound->from == &quadrant_notation && has_key(bound->keys, KEY_DEPTH))
        fill_missing_depths(rows);
    batch_evaluate(rows);
    if (names->count > 0) {
        advise_on_fractions(rows, bound, names, KEY_COL, KEY_ROW);
        advise_on_fractions(rows, bound, names, KEY_X, KEY_Y);
    }
    if ((bound->compared & PLACE_KEYS) != 0)
        compare_all_places(rows, records, bound);
    check_bad_rows(&self->head, &self->step, records, rows);
}
