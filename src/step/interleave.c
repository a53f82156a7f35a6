/* Z-order keys for 2 to 8 axes, and back.
 *
 * A point comes as the text of `coords`, as x, y and z, or from the columns that `axes` names. All
 * three are read into one column of numbers for each axis. */
#include "step/interleave.h"

#include "batch/batch.h"
#include "core/cell.h"
#include "text/memory.h"

#include <stdlib.h>

#define XYZ_KEYS (KEY_BIT(KEY_X) | KEY_BIT(KEY_Y) | KEY_BIT(KEY_Z))

/* In place of a result's sign, for an axis that its row does not have. */
enum { NO_SUCH_AXIS = 2 };

/* Printing */

/* The axes are the only columns, so the count of those that are printed says which is next. */
static void write_axis(results *out, const struct kernel *kernel, char separator)
{
    write_numbers(out, kernel, &out->numbers[out->column_count], true, separator);
}

static void write_coords(results *out, const struct kernel *kernel, char separator)
{
    (void)kernel;
    for (size_t i = 0; i < out->count; i++) {
        char *end = out->ends[i];
        for (size_t axis = 0; axis < QB_MAX_AXES && out->numbers[axis].high[i] != NO_SUCH_AXIS;
             axis++) {
            end = print_offset(end,
                               (qb_offset){out->numbers[axis].low[i], out->numbers[axis].high[i]});
            *end++ = ' ';
        }
        results_end_column(out, i, end - 1, separator);
    }
}

#define AXIS_RESULT(name)                                                                          \
    {                                                                                              \
        name, .deepest = QB_MAX_DEPTH,                                                             \
              .columns = {{name, COLUMN_NUMBER, INTEGER_WIDTH + 1, write_axis}},                   \
    }

static const notation xyz_results[] = {AXIS_RESULT("x"), AXIS_RESULT("y"), AXIS_RESULT("z")};

/* Queries that each have axes of their own cannot share columns, so they give this one. */
static const notation coords_result = {
    .name = "coords",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"coords", COLUMN_INDEX, (size_t)QB_MAX_AXES *(INTEGER_WIDTH + 2), write_coords}},
};

static const notation key_result = {
    .name = "zorder",
    .deepest = QB_MAX_DEPTH,
    .columns = {{"zorder", COLUMN_INDEX, INDEX_WIDTH, write_first_numbers}},
};

/* The axes and their bits */

size_t axis_names_split(span list, span names[QB_MAX_AXES], problem *why)
{
    size_t count = 0;
    span rest = list;
    for (; count < QB_MAX_AXES && span_split(&rest, ',', &names[count]); count++) {
        names[count] = span_trim(names[count]);
        bool is_new = names[count].size > 0;
        for (size_t i = 0; i < count; i++)
            is_new &= !span_equals(names[i], names[count]);
        if (!is_new)
            return fail(why, NOWHERE, "axes %s has an empty or repeated name; name each axis once",
                        quoted(list).text);
    }
    if (count < 2 || rest.data)
        return fail(why, NOWHERE, "axes %s must have 2 to %d names; write it like x,y,z",
                    quoted(list).text, QB_MAX_AXES);
    return count;
}

axis_names *axis_names_new(span list, problem *why)
{
    span names[QB_MAX_AXES];
    const size_t count = axis_names_split(list, names, why);
    if (count == 0)
        return NULL;
    axis_names *self = allocate(1, sizeof *self + list.size + 1);
    for (; self->count < count; self->count++) {
        const span name = names[self->count];
        const char *copy = memcpy(self->text + (name.data - list.data), name.data, name.size);
        self->results[self->count] = (notation)AXIS_RESULT(copy);
    }
    return self;
}

/* A value is stored in `depth` bits, with `bias` added. */
typedef struct {
    unsigned depth;
    uint64_t bias;
} axis_range;

static const char signed_complaint[] =
    "signed needs the bits of each axis; set depth (--depth) to 1 or more";

static phrase complain_of_depth(size_t axes, unsigned depth)
{
    return phrase_of("depth %u is too many bits for %zu axes, as a key has 128; use %u at most",
                     depth, axes, most_axis_bits(axes));
}

static bool has_one_range(const struct plan *plan)
{
    return (plan->varying & (KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_SIGNED))) == 0;
}

/* False if it refuses the row. */
static bool find_range(batch *rows, size_t row, size_t axes, axis_range *range)
{
    const bool has_depth = plan_has(rows->plan, KEY_DEPTH);
    const bool is_signed = rows->columns[KEY_SIGNED].low[row];
    const unsigned depth =
        has_depth ? (unsigned)rows->columns[KEY_DEPTH].low[row] : most_axis_bits(axes);
    if (is_signed && (!has_depth || depth == 0))
        REFUSE_ROW(rows, row, KEY_SIGNED, "%s", signed_complaint);
    else if (depth > most_axis_bits(axes))
        REFUSE_ROW(rows, row, KEY_DEPTH, "%s", complain_of_depth(axes, depth).text);
    *range = (axis_range){depth, is_signed ? shift_up(1, depth - 1) : 0};
    return row_is_good(rows, row);
}

/* What is wrong for every row is found once. With `axes` 0, each row has its own number. */
static bool check_range(const struct plan *plan, size_t axes, key_set must_use, problem *why)
{
    const unsigned depth = (unsigned)plan->constants[KEY_DEPTH].low;
    if (plan->constants[KEY_SIGNED].low && depth == 0 && !has_key(plan->varying, KEY_DEPTH))
        return fail(why, NOWHERE, "%s", signed_complaint);
    return axes == 0 || !has_key(must_use, KEY_DEPTH) || depth <= most_axis_bits(axes) ||
           fail(why, NOWHERE, "%s", complain_of_depth(axes, depth).text);
}

/* There are no cells, but a stated depth is checked against the cells' depths, so those are set. */
static void note_depths(batch *rows)
{
    for (size_t row = 0; plan_has(rows->plan, KEY_DEPTH) && row < rows->count; row++)
        rows->cells.depth[row] = (uint8_t)rows->columns[KEY_DEPTH].low[row];
}

/* Reading a point */

typedef struct {
    size_t axes; /* of every row; or 0 if they differ */
    unsigned all_forms;
    uint8_t counts[BATCH_ROWS];
    struct axis_column {
        key key;
        const span *fields;
        uint64_t values[BATCH_ROWS];
        uint8_t forms[BATCH_ROWS];
    } columns[QB_MAX_AXES];
    span parts[QB_MAX_AXES][BATCH_ROWS]; /* of coords */
} points;

static phrase name_axis(const batch *rows, size_t row, size_t axis)
{
    const axis_names *names = rows->plan->extras->axes;
    const size_t count = ((const points *)rows->cursor)->counts[row];
    if (names && names->count == count && !has_key(rows->plan->varying, KEY_AXES))
        return phrase_of("axis %s", quoted(span_of(names->results[axis].name)).text);
    return count <= COUNT_OF(xyz_results) ? phrase_of("axis '%s'", xyz_results[axis].name)
                                          : phrase_of("axis %zu", axis + 1);
}

static void read_odd_value(batch *rows, size_t row, size_t axis, struct axis_column *column)
{
    const span text = column->fields[row];
    key_value value = {0};
    if (!batch_mark_if_missing(rows, row, column->key)) {
        /* It is spelt as a row is. One past 64 bits is left as a value that no range has. */
        const parse_status status = key_parse(KEY_ROW, text, rows->plan->rules, &value);
        if (status == PARSE_TOO_LARGE)
            value = (key_value){.low = UINT64_MAX, .negative = true};
        else if (status != PARSE_OK)
            REFUSE_JUNK(rows, row, column->key, "%s:%s", name_axis(rows, row, axis).text,
                        key_complaint(KEY_ROW, text, status).text +
                            strlen(key_table[KEY_ROW].name));
    }
    column->values[row] = value.low;
    column->forms[row] = value.negative ? FORM_NEGATIVE : FORM_PLAIN;
}

static void read_axis(batch *rows, size_t axis, key which, const span *fields)
{
    points *self = rows->cursor;
    struct axis_column *column = &self->columns[axis];
    column->key = which;
    column->fields = fields;
    const unsigned forms =
        rows->kernel->parse_integers(fields, rows->count, column->values, column->forms);
    self->all_forms = forms | (axis == 0 ? FORM_PLAIN : self->all_forms);
    for (size_t row = 0; forms & FORM_ODD && row < rows->count; row++)
        if (column->forms[row] == FORM_ODD)
            read_odd_value(rows, row, axis, column);
}

static void read_columns(batch *rows, const key *keys, size_t axes)
{
    points *self = rows->cursor;
    note_depths(rows);
    self->axes = axes;
    memset(self->counts, (int)axes, sizeof self->counts);
    for (size_t axis = 0; axis < axes; axis++)
        read_axis(rows, axis, keys[axis], rows->columns[keys[axis]].fields);
}

/* Returns how many there are, or 0 if `axes` has a name that is not x, y or z. */
static size_t order_xyz(const axis_names *names, key keys[QB_MAX_AXES])
{
    const size_t count = names ? names->count : COUNT_OF(xyz_results);
    for (size_t axis = 0; axis < count; axis++) {
        keys[axis] = key_find(span_of((names ? names->results : xyz_results)[axis].name));
        if (!has_key(XYZ_KEYS, keys[axis]))
            return 0;
    }
    return count;
}

static void read_xyz(batch *rows)
{
    key keys[QB_MAX_AXES];
    read_columns(rows, keys, order_xyz(rows->plan->extras->axes, keys));
}

/* Commas or spaces part the numbers, and a JSON table has brackets around them. Returns how many
 * there are, or 0 for any other text. */
static size_t split_coords(span text, span parts[QB_MAX_AXES])
{
    size_t count = 0;
    text = span_trim(text);
    if (text.size >= 2 && text.data[0] == '[' && text.data[text.size - 1] == ']')
        text = (span){text.data + 1, text.size - 2};
    for (span item, part; span_split(&text, ',', &item);) {
        const size_t before = count;
        for (item = span_trim(item); span_split(&item, ' ', &part);) {
            if (part.size > 0 && count == QB_MAX_AXES)
                return 0;
            if (part.size > 0)
                parts[count++] = part;
        }
        if (count == before)
            return 0;
    }
    return count < 2 ? 0 : count;
}

static void read_coords_text(batch *rows)
{
    points *self = rows->cursor;
    size_t least = QB_MAX_AXES, most = 0;
    for (size_t row = 0; row < rows->count; row++) {
        span parts[QB_MAX_AXES];
        const size_t count = split_coords(rows->columns[KEY_COORDS].fields[row], parts);
        if (count == 0 && !batch_mark_if_missing(rows, row, KEY_COORDS))
            REFUSE_JUNK(rows, row, KEY_COORDS,
                        "coords %s is not 2 to %d whole numbers; write it like 100,200,50",
                        batch_quote(rows, row, KEY_COORDS).text, QB_MAX_AXES);
        for (size_t axis = 0; axis < QB_MAX_AXES; axis++)
            self->parts[axis][row] = axis < count ? parts[axis] : padded_two_digits(0);
        self->counts[row] = (uint8_t)count;
        least = smaller(least, count);
        most = larger(most, count);
    }
    note_depths(rows);
    self->axes = least == most ? most : 0;
    for (size_t axis = 0; axis < most; axis++)
        read_axis(rows, axis, KEY_COORDS, self->parts[axis]);
}

static size_t count_axis_columns(const struct plan *plan)
{
    const key_set more = plan->varying & MORE_COORDS_KEYS;
    return more == 0 ? 0 : 1 + (size_t)__builtin_popcountll(more);
}

static void read_coords(batch *rows)
{
    key keys[QB_MAX_AXES];
    for (key axis = 0; axis < QB_MAX_AXES; axis++)
        keys[axis] = KEY_COORDS + axis;
    if (count_axis_columns(rows->plan) > 0)
        read_columns(rows, keys, count_axis_columns(rows->plan));
    else
        read_coords_text(rows);
}

static const notation point_of_xyz = {
    .name = "xyz", .keys = XYZ_KEYS, .unparsed_keys = XYZ_KEYS, .read = read_xyz};
static const notation point_of_coords = {
    .name = "coords", .keys = KEY_BIT(KEY_COORDS), .read = read_coords};

static const input_kind point_input = {
    "point", (const notation *const[]){&point_of_coords, &point_of_xyz, NULL}, KEY_X,
    .preferred = &point_of_xyz,
    .column_advice = "name 2 to 8 columns with axes (--axes NAME,NAME), or with no header by "
                     "position (--no-header --axes 1,2,3)"};

/* interleave */

static bool map_axes_to_columns(const axis_names *names, key_set given, bool has_header,
                                key_texts *columns, problem *why)
{
    if (!names)
        return has_header || given & PLACE_KEYS ||
               fail(why, NOWHERE, "with no header, give the positions of the axes (--axes 1,2,3)");
    if (given & PLACE_KEYS)
        return fail(why, NOWHERE, "axes names the columns to read, so %s has no use; remove it",
                    key_table[first_key(given & PLACE_KEYS)].name);
    for (key axis = 0; axis < names->count; axis++) {
        columns->given |= KEY_BIT(KEY_COORDS + axis);
        columns->text[KEY_COORDS + axis] = span_of(names->results[axis].name);
    }
    return true;
}

static bool check_interleave(const struct plan *plan, key_set given, key_set must_use, problem *why)
{
    (void)given;
    if (plan->from == &point_of_coords)
        return check_range(plan, count_axis_columns(plan), must_use, why);
    const size_t axes =
        has_key(plan->varying, KEY_AXES) ? 0 : order_xyz(plan->extras->axes, (key[QB_MAX_AXES]){0});
    return axes > 0 ? check_range(plan, axes, must_use, why)
                    : fail(why, NOWHERE,
                           "beside x, y and z, axes can only be the job's order of those three; "
                           "remove it, or give the numbers as coords");
}

static void refuse_value(batch *rows, size_t row, size_t axis, axis_range range)
{
    const struct axis_column *column = &((const points *)rows->cursor)->columns[axis];
    const size_t axes = ((const points *)rows->cursor)->counts[row];
    REFUSE_ROW(rows, row, column->key, "%s: %s is out of range; at depth %u use %s%s to %s%s",
               name_axis(rows, row, axis).text, quoted(column->fields[row]).text, range.depth,
               range.bias ? "-" : "", index_phrase(range.bias).text,
               index_phrase(last_index(range.depth) - range.bias).text,
               span_has(column->fields[row], '-') && !range.bias
                   ? ", or set signed (--signed --depth N)"
               : range.depth < most_axis_bits(axes) ? ", or raise depth"
                                                    : "");
}

/* Adds each row's bias to its values, and refuses those that are then out of range. */
static void fit_values(batch *rows)
{
    points *self = rows->cursor;
    for (size_t row = 0; row < rows->count; row++) {
        axis_range range;
        if (!row_is_good(rows, row) || !find_range(rows, row, self->counts[row], &range))
            continue;
        for (size_t axis = 0; axis < self->counts[row]; axis++) {
            uint64_t *value = &self->columns[axis].values[row];
            const bool is_negative = self->columns[axis].forms[row];
            if (*value > (is_negative ? range.bias : last_index(range.depth) - range.bias))
                refuse_value(rows, row, axis, range);
            *value = is_negative ? range.bias - *value : range.bias + *value;
        }
    }
}

static void map_points(batch *rows)
{
    const struct plan *plan = rows->plan;
    const points *self = rows->cursor;
    const struct axis_column *columns = self->columns;
    number_column *keys = &rows->results.numbers[0];
    rows->results.geometry = GEOMETRY_NONE;
    const uint64_t depth =
        plan_has(plan, KEY_DEPTH) ? plan->constants[KEY_DEPTH].low : most_axis_bits(3);
    /* The union of their bits shows whether all such values fit. */
    const bool is_plain = self->axes == 3 && self->all_forms == FORM_PLAIN && has_one_range(plan) &&
                          !plan->constants[KEY_SIGNED].low && depth <= most_axis_bits(3);
    if (!is_plain)
        fit_values(rows);
    const uint64_t all_bits =
        self->axes != 3 ? UINT64_MAX
                        : rows->kernel->interleave_three(columns[0].values, columns[1].values,
                                                         columns[2].values, rows->count, keys->low);
    if (is_plain && all_bits >> depth != 0)
        fit_values(rows);
    memset(keys->high, 0, rows->count * sizeof *keys->high);
    for (size_t row = 0; all_bits >> NARROW_AXIS_BITS != 0 && row < rows->count; row++) {
        uint64_t coords[QB_MAX_AXES], bits = 0;
        qb_index index = {0};
        for (size_t axis = 0; axis < self->counts[row]; axis++)
            bits |= coords[axis] = columns[axis].values[row];
        if (self->counts[row] == 2)
            index = index_of(interleave(coords[1], coords[0]));
        else if (row_is_good(rows, row))
            qb_interleave(coords, self->counts[row], bit_length(bits), &index);
        number_put(keys, row, index);
    }
}

const operation interleave_operation = {
    .name = "interleave",
    .summary = "find the Z-order key of a point with 2 to 8 axes",
    .example = "--coords 100,200,50",
    .keys = KEY_BIT(KEY_AXES) | KEY_BIT(KEY_SIGNED) | MORE_COORDS_KEYS,
    .reads = &point_input,
    .gives_no_cells = true,
    .appends = &key_result,
    .name_columns_to_read = map_axes_to_columns,
    .check_plan = check_interleave,
    .cursor_size = sizeof(points),
    .map = map_points,
};

/* deinterleave */

static const notation key_notation = {
    .name = "zorder", .other_name = "morton", .keys = KEY_BIT(KEY_ZORDER), .read = note_depths};

static const input_kind key_input = {"key", (const notation *const[]){&key_notation, NULL},
                                     KEY_ZORDER, .has_off_grid_mark = true,
                                     .column_advice = "name its column (--column zorder=NAME)"};

static void choose_axis_results(struct plan *plan)
{
    const axis_names *names = plan->extras->axes;
    if (has_key(plan->varying, KEY_AXES))
        plan->outputs[plan->output_count++] = &coords_result;
    else
        for (size_t axis = 0; axis < (names ? names->count : COUNT_OF(xyz_results)); axis++)
            plan->outputs[plan->output_count++] = &(names ? names->results : xyz_results)[axis];
}

static bool check_deinterleave(const struct plan *plan, key_set given, key_set must_use,
                               problem *why)
{
    (void)given;
    return check_range(plan, has_key(plan->varying, KEY_AXES) ? 0 : plan->output_count, must_use,
                       why);
}

static size_t count_axes(batch *rows, size_t row)
{
    if (!has_key(rows->plan->varying, KEY_AXES))
        return rows->plan->output_count;
    problem wrong = {0};
    const size_t axes =
        axis_names_split(rows->columns[KEY_AXES].fields[row], (span[QB_MAX_AXES]){0}, &wrong);
    if (axes == 0 && !batch_mark_if_missing(rows, row, KEY_AXES))
        REFUSE_ROW(rows, row, KEY_AXES, "%s", buffer_string(&wrong.text));
    problem_free(&wrong);
    return larger(axes, 1);
}

static uint128 last_key(size_t bits)
{
    return bits == 0 ? 0 : UINT128_MAX >> (128 - bits);
}

static void split_key(batch *rows, size_t row)
{
    const key_column *keys = &rows->columns[KEY_ZORDER];
    const size_t axes = count_axes(rows, row);
    const qb_index index = {keys->high[row], keys->low[row]};
    uint64_t coords[QB_MAX_AXES] = {0};
    axis_range range = {0};
    if (row_is_good(rows, row) && find_range(rows, row, axes, &range) &&
        (keys->forms[row] || qb_deinterleave(index, axes, range.depth, coords) != QB_OK) &&
        !batch_mark_if_missing(rows, row, KEY_ZORDER))
        REFUSE_ROW(rows, row, KEY_ZORDER,
                   "zorder %s is out of range; for %zu axes at depth %u use 0 to %s",
                   batch_quote(rows, row, KEY_ZORDER).text, axes, range.depth,
                   index_phrase(last_key(axes * range.depth)).text);
    for (size_t axis = 0; axis < axes; axis++)
        number_put_offset(&rows->results.numbers[axis], row,
                          offset_difference(coords[axis], range.bias));
    if (axes < QB_MAX_AXES)
        rows->results.numbers[axes].high[row] = NO_SUCH_AXIS;
}

/* Whether every row has three axes with no sign, and a key that fits both them and 64 bits. */
static bool has_narrow_keys(const batch *rows)
{
    const struct plan *plan = rows->plan;
    const key_column *keys = &rows->columns[KEY_ZORDER];
    const uint64_t depth =
        plan_has(plan, KEY_DEPTH) ? plan->constants[KEY_DEPTH].low : NARROW_AXIS_BITS;
    const uint64_t spare_bits = UINT64_MAX << 3 * smaller(depth, NARROW_AXIS_BITS);
    uint64_t excess = 0;
    for (size_t row = 0; row < rows->count; row++)
        excess |= (keys->low[row] & spare_bits) | keys->high[row] | keys->forms[row];
    return excess == 0 && plan->output_count == 3 && has_one_range(plan) &&
           !plan->constants[KEY_SIGNED].low && depth <= most_axis_bits(3);
}

static void map_keys(batch *rows)
{
    number_column *values = rows->results.numbers;
    const bool is_narrow = has_narrow_keys(rows);
    rows->results.geometry = GEOMETRY_NONE;
    for (size_t row = 0; !is_narrow && row < rows->count; row++)
        split_key(rows, row);
    for (unsigned axis = 0; is_narrow && axis < 3; axis++) {
        rows->kernel->gather_thirds(rows->columns[KEY_ZORDER].low, rows->count, axis,
                                    values[axis].low);
        memset(values[axis].high, 0, rows->count * sizeof *values->high);
    }
}

const operation deinterleave_operation = {
    .name = "deinterleave",
    .summary = "find the point that has a Z-order key",
    .example = "--zorder 5162080 --axes x,y,z",
    .keys = KEY_BIT(KEY_AXES) | KEY_BIT(KEY_SIGNED),
    .reads = &key_input,
    .gives_no_cells = true,
    .choose_outputs = choose_axis_results,
    .check_plan = check_deinterleave,
    .map = map_keys,
};
