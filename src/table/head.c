/* The start of a table: which reader it needs, which of a CSV table's lines could be the header and
 * which are rows, and how the columns that the reader finds are bound. */
#include "table/head.h"

#include "batch/evaluate.h"
#include "format/csv/head.h"
#include "format/json/table.h"
#include "format/lines/reader.h"
#include "format/writer.h"
#include "text/memory.h"

/* A job that gives a delimiter of its own has said that the table is CSV. JSON Lines with no rows
 * has no content to be known by, so there its name counts. */
bool table_choose_reader(table_source *from, const struct step *step, problem *why)
{
    from->reader = step->table.reader ? step->table.reader : &csv_reader;
    if (step->table.reader || (step->table.delimiter && !step->is_shared[SET_DELIMITER]))
        return true;
    if (!json_table_recognise(from, why) || !wkt_table_recognise(from, why))
        return false;
    const struct writer *named = writer_for_path(from->stream.source.name);
    if (from->stream.source.at_end && from->stream.pending.size == 0)
        from->reader = named == &jsonl_writer      ? &jsonl_reader
                       : named == &geojsonl_writer ? &geojson_reader
                                                   : &csv_reader;
    return true;
}

void table_source_close(table_source *from)
{
    if (!from->reader)
        return;
    if (from->reader->close)
        from->reader->close(from);
    csv_stream_close(&from->stream);
    from->reader = NULL;
}

void table_schema_free(table_schema *found)
{
    csv_record_free(&found->names);
    csv_record_free(&found->first_row);
    *found = (table_schema){0};
}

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

static bool bind_line(void *context, const csv_record *names, csv_binding *found)
{
    line_judge *self = context;
    const struct step *step = self->step;
    binding bound;
    const bool ok =
        names ? binding_try_header(&bound, step, names) : can_do_without_header(&bound, step);
    *found = (csv_binding){.least_width = binding_width(&bound),
                           .reads_values = (bound.keys & VALUE_KEYS) != 0 || bound.is_sheet,
                           .reads_first = binding_reads_column(&bound, 0),
                           .is_assumed = (bound.keys & PLACE_KEYS & ~step->columns.given) != 0};
    for (uint32_t i = 0; names && i < names->count; i++) {
        const bool is_known = step_knows_name(step, csv_field(names, i));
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
    if (!has_key(values.given, KEY_DEPTH))
        key_texts_set(&values, KEY_DEPTH, padded_two_digits(QB_MAX_DEGREES_DEPTH));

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
                      "this line is data, so the table is read with no header (--no-header%s); if "
                      "it is a title, give the header's line as header_line (--header-line N)",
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

span geometry_column_name(const csv_record *properties)
{
    return header_has(properties, SPAN("geometry")) ? SPAN("feature_geometry") : SPAN("geometry");
}

/* A feature's place is its geometry. But an operation that takes no areas cannot use a polygon, so
 * there the properties may give a cell, as they would in CSV. */
static bool is_placed_by_geometry(const struct step *step, const table_schema *found)
{
    if (step->from == &shape_notation || step->from == &point_shape_notation)
        return !has_key(step->values.given | step->columns.given, KEY_SHAPE);
    return !step_names_place(step) &&
           !(found->starts_with_area && !step_takes_centroid(step) &&
             notation_find(operation_inputs(step->op), SPAN("shape")) == &point_shape_notation);
}

/* A table with no rows has no keys, yet its output needs columns. It gets ones that bind. */
static void invent_names(csv_record *names, struct step *told)
{
    /* Quadkeys are what a table of points would give, too. */
    const notation *const *inputs = operation_inputs(told->op);
    const notation *quadkey = notation_find(inputs, SPAN("quadkey"));
    if (!step_names_place(told))
        told->from = quadkey ? quadkey : inputs[0];
    key_set needed = (told->from ? told->from->keys : 0) | told->op->header_keys;
    needed &= ~(told->values.given | told->columns.given);
    for (key each; take_key(&needed, &each);) {
        key_texts_set(&told->columns, each, span_of(key_table[each].name));
        csv_record_add(names, told->columns.text[each]);
    }
}

static bool read_place_from_line(struct step *told, location where, problem *why)
{
    const key_set needed = told->from ? notation_own_keys(told->from) : KEY_BIT(KEY_TILE);
    if (told->from && __builtin_popcountll(needed) > 1)
        return fail(why, where,
                    "a line is one field, but %s needs %s; remove input_format (--input-format) "
                    "and set header to false (--no-header)",
                    told->from->name, key_list(needed).text);
    if ((told->columns.given & PLACE_KEYS) == 0 && needed != 0)
        key_texts_set(&told->columns, first_key(needed), SPAN("line"));
    return true;
}

bool table_head_bind(table_head *head, const struct step *step, const table_schema *found,
                     const csv_record *names, problem *why)
{
    struct step told = *step;
    const phrase last = phrase_of("%zu", names->count + 1);
    csv_record_add_all(&head->names, names);
    if (found->form == ROWS_FEATURES) {
        csv_record_add(&head->names, geometry_column_name(names));
        /* By position, since a property may be named `shape` too. */
        if (is_placed_by_geometry(step, found))
            key_texts_set(&told.columns, KEY_SHAPE, span_of(last.text));
    } else if (found->form == ROWS_WKT) {
        key_texts_set(&told.columns, KEY_SHAPE, SPAN("wkt"));
    } else if (found->form == ROWS_TILES && !step_names_place(step)) {
        told.from = &xyz_notation;
    } else if (found->form == ROWS_LINES && !read_place_from_line(&told, head->where, why)) {
        return false;
    } else if (found->has_no_rows) {
        invent_names(&head->names, &told);
    }
    head->column_count = head->names.count;
    problem wrong = {0};
    const bool ok = binding_by_header(&head->binding, &told, &head->names, &found->first_row,
                                      head->where, &wrong);
    const char *advice = found->advice.text;
    if (!ok && strcmp(advice, job_file_complaint) == 0)
        problem_set(why, head->where, "%s", advice);
    else if (!ok)
        problem_set(why, head->where, "%s%s%s", buffer_string(&wrong.text), advice[0] ? "; " : "",
                    advice);
    problem_free(&wrong);
    return ok;
}
