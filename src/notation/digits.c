/* A digit a level: quadrant strings and quadkeys. */
#include "batch/batch.h"

typedef struct {
    key key;
    alphabet digits;
    qb_status (*parse)(const char *digits, size_t length, qb_cell *cell);
} digit_code;

static const digit_code quadrant_code = {KEY_QUADRANT, QUADRANT_DIGITS, qb_cell_from_quadrant};
static const digit_code quadkey_code = {KEY_QUADKEY, QUADKEY_DIGITS, qb_cell_from_quadkey};

/* A spreadsheet keeps this many of a number's digits, and writes zeros for the rest. */
enum { SPREADSHEET_DIGITS = 15 };

static bool looks_rounded(span text)
{
    const span digits = span_take_digits(&text);
    size_t kept = digits.size;
    while (kept > 0 && digits.data[kept - 1] == '0')
        kept--;
    return text.size == 0 && digits.size > SPREADSHEET_DIGITS && kept <= SPREADSHEET_DIGITS;
}

static phrase complaint(const digit_code *code, span digits)
{
    const char first = (char)code->digits, last = (char)(first + 3);
    size_t place = 0;
    while (place < digits.size && digits.data[place] >= first && digits.data[place] <= last)
        place++;
    if (place == digits.size)
        return phrase_of("has %zu digits; the depth can be 0 to %d", digits.size, QB_MAX_DEPTH);
    const digit_code *other = code == &quadrant_code ? &quadkey_code : &quadrant_code;
    const bool fits_other = other->parse(digits.data, digits.size, &(qb_cell){0}) == QB_OK;
    if (looks_rounded(digits) && (!fits_other || place >= SPREADSHEET_DIGITS))
        return phrase_of("has a wrong digit at place %zu, and ends in zeros, as if a spreadsheet "
                         "had rounded it; format the column as text, and enter every digit again",
                         place + 1);
    return phrase_of("has a wrong digit at place %zu; use %c to %c%s%s", place + 1, first, last,
                     fits_other ? ", or call it a " : "",
                     fits_other ? key_table[other->key].name : "");
}

static bool states_depth_zero(const batch *rows, size_t row)
{
    return plan_has(rows->plan, KEY_DEPTH) && rows->columns[KEY_DEPTH].low[row] == 0;
}

static qb_cell read_odd_digits(batch *rows, size_t row, const digit_code *code)
{
    const span text = rows->columns[code->key].fields[row];
    const char *name = key_table[code->key].name;
    qb_cell cell = {0};
    span digits;
    const parse_status spelling = parse_cell_digits(text, &digits);
    if ((digits.size == 0 && states_depth_zero(rows, row)) ||
        batch_mark_if_missing(rows, row, code->key))
        return cell;
    if (spelling != PARSE_OK)
        REFUSE_JUNK(rows, row, code->key, "%s", key_complaint(code->key, text, spelling).text);
    else if (digits.size == 0 && rows->plan->origin == ORIGIN_FLAGS)
        REFUSE_ROW(rows, row, code->key, "%s is empty; for the root, add --depth 0", name);
    else if (code->parse(digits.data, digits.size, &cell) != QB_OK)
        REFUSE_JUNK(rows, row, code->key, "%s %s %s", name, quoted(text).text,
                    complaint(code, digits).text);
    return cell;
}

static void read_digits(batch *rows, const digit_code *code)
{
    key_column *column = &rows->columns[code->key];
    if (rows->kernel->parse_digits(column->fields, rows->count, code->digits, &rows->cells,
                                   column->forms))
        for (size_t row = 0; row < rows->count; row++)
            if (column->forms[row] == FORM_ODD)
                cell_put(&rows->cells, row, read_odd_digits(rows, row, code));
}

static void read_quadrants(batch *rows)
{
    read_digits(rows, &quadrant_code);
}

/* A leading zero adds a level and changes neither the row nor the column. */
static void pad_quadkeys(batch *rows)
{
    const uint64_t *pad = rows->columns[KEY_PAD].low, *depth = rows->columns[KEY_DEPTH].low;
    const bool has_depth = plan_has(rows->plan, KEY_DEPTH);
    for (size_t row = 0; row < rows->count; row++) {
        if (pad[row] && !has_depth)
            REFUSE_ROW(rows, row, KEY_PAD, "%s", pad_complaint);
        else if (pad[row] && rows->cells.depth[row] < depth[row])
            rows->cells.depth[row] = (uint8_t)depth[row];
    }
}

static void read_quadkeys(batch *rows)
{
    read_digits(rows, &quadkey_code);
    pad_quadkeys(rows);
    if (rows->plan->origin == ORIGIN_TABLE && !plan_has(rows->plan, KEY_DEPTH) &&
        !has_key(rows->plan->varying, KEY_PAD))
        quadkey_summary_add(&rows->quadkeys, rows->kernel, &rows->cells, rows->count);
}

static void write_quadrants(results *out, const struct kernel *kernel, char separator)
{
    kernel->print_digits(&out->cells, out->count, QUADRANT_DIGITS, separator, out->ends);
}

static void write_quadkeys(results *out, const struct kernel *kernel, char separator)
{
    kernel->print_digits(&out->cells, out->count, QUADKEY_DIGITS, separator, out->ends);
}

const notation quadrant_notation = {
    .name = "quadrant",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_QUADRANT),
    .read = read_quadrants,
    .columns = {{"quadrant", COLUMN_DIGITS, QB_MAX_DEPTH, write_quadrants}},
};

const notation quadkey_notation = {
    .name = "quadkey",
    .deepest = QB_MAX_DEPTH,
    .keys = KEY_BIT(KEY_QUADKEY),
    .options = KEY_BIT(KEY_PAD),
    .read = read_quadkeys,
    .columns = {{"quadkey", COLUMN_DIGITS, QB_MAX_DEPTH, write_quadkeys}},
};
