/* The job's side of a CSV table's start: it tells format/csv/head.c which lines could be the header
 * and which are rows, binds a table that has no header, and looks for a header among the bad rows.
 */
#include "table/head.h"

#include "batch/evaluate.h"
#include "core/cell.h"
#include "format/csv/head.h"
#include "text/memory.h"

typedef struct {
    const struct step *step;
    buffer bindings; /* by their ids */
    batch *rows;
} line_judge;

static binding *binding_of(const line_judge *self, size_t id)
{
    return (binding *)(void *)self->bindings.data + id;
}

/* A job that does not say how rows are placed reads them as tiles. */
static void assume_tiles(struct step *step)
{
    if (!step_names_place(step))
        key_texts_set(&step->columns, KEY_TILE, SPAN("1"));
}

static bool bind_with_no_header(binding *bound, const struct step *step, problem *why)
{
    struct step told = *step;
    /* A pattern would find a tile in a log's line, which is not CSV. */
    if (step->table.header && !step->extras.pattern &&
        notation_find(operation_inputs(step->op), span_of(tile_notation.name)))
        assume_tiles(&told);
    return binding_by_position(bound, &told, why);
}

/* Unless the job says that there is no header, it takes positions or a tile to tell a row by. */
static bool can_do_without_header(binding *bound, const struct step *step)
{
    problem unused = {0};
    const bool ok = bind_with_no_header(bound, step, &unused);
    problem_free(&unused);
    const key_set telling = step->columns.given | KEY_BIT(KEY_TILE) | KEY_BIT(KEY_TMS);
    return ok && (!step->table.header || (bound->keys & telling & VALUE_KEYS) != 0);
}

static bool has_needed_columns(binding *bound, const struct step *step, const csv_record *names)
{
    const key_set own = step->op->header_keys;
    return binding_try_header(bound, step, names) &&
           (own == 0 || (bound->keys & VALUE_KEYS) != 0 || (own & step->values.given) != 0);
}

static bool is_known_name(const struct step *step, span name)
{
    key_set mapped = step->columns.given;
    for (key each; take_key(&mapped, &each);)
        if (names_match(name, step->columns.text[each]))
            return column_at_position(name) == NO_COLUMN;
    return name_keys(name) != 0;
}

static bool bind_line(void *context, const csv_record *names, csv_binding *found)
{
    line_judge *self = context;
    const struct step *step = self->step;
    binding bound;
    const bool ok =
        names ? has_needed_columns(&bound, step, names) : can_do_without_header(&bound, step);
    *found = (csv_binding){.least_width = binding_width(&bound),
                           .reads_values = (bound.keys & VALUE_KEYS) != 0 || bound.is_sheet,
                           .reads_first = binding_reads_column(&bound, 0),
                           .is_assumed = (bound.keys & PLACE_KEYS & ~step->columns.given) != 0};
    for (uint32_t i = 0; names && i < names->count; i++) {
        const bool is_known = is_known_name(step, csv_field(names, i));
        found->known_names += is_known;
        found->read_names += is_known && binding_reads_column(&bound, i);
    }
    if (!ok)
        return false;
    const size_t count = self->bindings.size / sizeof bound;
    while (found->id < count && !binding_equals(binding_of(self, found->id), &bound))
        found->id++;
    if (found->id == count)
        *(binding *)buffer_push(&self->bindings, sizeof bound) = bound;
    return true;
}

/* It uses the notations' own readers, so a row is good here if it will be good in the run. */
static row_state read_row(line_judge *self, const binding *bound, const csv_record *row)
{
    /* A job that lacks a depth is refused later, and its message needs the right header. */
    key_texts values = self->step->values;
    static const char deepest_for_degrees[BUFFER_SLACK] = "32";
    if (!has_key(values.given, KEY_DEPTH))
        key_texts_set(&values, KEY_DEPTH, span_of(deepest_for_degrees));

    const plan_request request = {.origin = ORIGIN_TABLE,
                                  .extras = &self->step->extras,
                                  .defaults = &values,
                                  .varying = bound->keys,
                                  .from = bound->from};
    struct plan plan;
    problem unused = {0};
    const bool has_plan = plan_make(&plan, &request, &unused);
    problem_free(&unused);
    if (!has_plan)
        return ROW_ERROR;

    if (!self->rows)
        self->rows = batch_new(&kernel_portable);
    batch *rows = self->rows;
    batch_use_plan(rows, &plan);
    batch_clear(rows);
    rows->count = 1;
    key_set left = bound->keys;
    for (key each; take_key(&left, &each);)
        rows->columns[each].fields[0] = csv_field(row, bound->columns[each]);
    batch_read_cells(rows);
    rows->plan = NULL;
    return (row_state)rows->states[0];
}

static csv_row_kind judge_row(void *context, size_t binding_id, const csv_record *row)
{
    const binding *bound = binding_of(context, binding_id);
    if (bound->is_sheet) {
        const span op = span_trim(csv_field(row, bound->columns[KEY_OP]));
        return operation_find(op) ? CSV_ROW_GOOD : op.size == 0 ? CSV_ROW_EMPTY : CSV_ROW_BAD;
    }
    key_set left = bound->keys & VALUE_KEYS;
    if (left == 0)
        return CSV_ROW_GOOD;
    bool has_text = false, has_number = false;
    for (key each; take_key(&left, &each);) {
        const span text = span_trim(csv_field(row, bound->columns[each]));
        has_text |= text.size > 0;
        has_number |=
            csv_is_numeric(text) || (text.size > 1 && is_digit(text.data[text.data[0] == '-']));
    }
    if (!has_text)
        return CSV_ROW_EMPTY;
    const row_state state = read_row(context, bound, row);
    return state < ROW_MISSING    ? CSV_ROW_GOOD
           : state == ROW_MISSING ? CSV_ROW_MISSING
           : has_number           ? CSV_ROW_BAD_NUMBER
                                  : CSV_ROW_BAD;
}

bool table_head_open(table_source *from, const struct step *step, table_schema *found, problem *why)
{
    line_judge judge = {.step = step};
    from->judge = &(csv_judge){&step->table, &judge, bind_line, judge_row};
    const bool ok = from->reader->open(from, found, why);
    from->judge = NULL;
    buffer_free(&judge.bindings);
    batch_free(judge.rows);
    if (!ok && step->extras.pattern && from->reader == &csv_reader)
        buffer_printf(&why->text, "; or, for a log, search whole lines (--input-format lines)");
    return ok;
}

bool table_head_bind_rows(table_head *self, const struct step *step, const observer *to,
                          problem *why)
{
    if (!bind_with_no_header(&self->binding, step, why))
        return false;
    binding_add_trailing(&self->binding, step, self->column_count);
    if (self->column_count < binding_width(&self->binding))
        return fail(why, step->where, "width is %zu, but column %zu is read; raise it",
                    self->column_count, binding_width(&self->binding));
    if (to && step->table.header)
        observer_tell(to, NOTICE_WARNING, self->where,
                      "this line is data, so the table is read with no header (--no-header%s)",
                      step_names_place(step) ? "" : " --column tile=1");
    return true;
}

void table_head_fix_settings(const table_head *first, struct step *step)
{
    if (first->lacks_header && step->table.header) {
        assume_tiles(step);
        step->table.header = false;
    }
    if (first->lacks_header && !first->has_no_rows)
        step->table.width = first->column_count;
    step->table.may_lack_header = false;
}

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
            has_needed_columns(&(binding){0}, step, line));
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
            (*each == ' ' && !is_known_name(step, csv_field(line, 0))) || header_keys(line) == 0 ||
            !has_needed_columns(&bound, &as_given, line))
            continue;
        key_set left = bound.keys;
        for (key read; take_key(&left, &read);)
            if (is_known_name(step, csv_field(line, bound.columns[read])))
                return true;
    }
    return false;
}

/* Whether the line has just the header's names, in any order. One word, or numbers alone, may be
 * a row's own text. */
static bool has_same_names(const table_head *self, const csv_record *line)
{
    bool has_all = line->count > 1 && line->count == self->names.count, has_word = false;
    for (size_t i = 0; has_all && i < line->count; i++) {
        has_word |= !csv_is_numeric(csv_field(line, i));
        has_all = false;
        for (size_t at = 0; !has_all && at < line->count; at++)
            has_all = names_match(csv_field(line, at), csv_field(&self->names, i));
    }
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

void table_head_check_rows(const table_head *self, const struct step *step, record_block *records,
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
