#include "check/generate/case_text.h"

#include "text/print.h"

const char *const case_format_names[CASE_FORMAT_COUNT] = {
    [CASES_CSV] = "csv", [CASES_JSONL] = "jsonl", [CASES_YAML] = "yaml", [CASES_JUDGE] = "judge"};

/* The id, three inputs and the answer. */
enum { CASE_COLUMNS = 5, ANSWER_COLUMN = CASE_COLUMNS - 1 };

/* Readers of JSON and YAML may hold a number in a double, which is exact to 2^53. */
enum { DEEPEST_AS_NUMBERS = 53 };

static const char *const column_names[][CASE_COLUMNS] = {
    [CASES_MOVE] = {"id", "quadrant", "dx", "dy", "expect"},
    [CASES_ZORDER] = {"id", "depth", "row", "col", "expect"},
};

typedef struct {
    char text[CASE_COLUMNS][QB_DIGITS_SIZE];
} case_fields;

static void print_move(case_fields *fields, generated_case move)
{
    qb_cell moved;
    qb_cell_to_quadrant(move.cell, fields->text[1]);
    *print_offset(fields->text[2], move.dx) = '\0';
    *print_offset(fields->text[3], move.dy) = '\0';
    if (qb_cell_move(move.cell, move.dx, move.dy, &moved) == QB_OK)
        qb_cell_to_quadrant(moved, fields->text[ANSWER_COLUMN]);
    else
        memcpy(fields->text[ANSWER_COLUMN], "-1", sizeof "-1");
}

static void print_lookup(case_fields *fields, qb_cell cell)
{
    *print_integer(fields->text[1], cell.depth) = '\0';
    *print_integer(fields->text[2], cell.row) = '\0';
    *print_integer(fields->text[3], cell.col) = '\0';
    *print_index(fields->text[ANSWER_COLUMN], interleave(cell.row, cell.col)) = '\0';
}

/* A column has one type throughout a file, so it goes by the request and not by the value. */
static bool is_string(const case_request *request, size_t column)
{
    return column == ANSWER_COLUMN || (column == 1 && request->kind == CASES_MOVE) ||
           (column > 1 && request->most_depth > DEEPEST_AS_NUMBERS);
}

static void add_mapping(buffer *out, bool is_json, const case_request *request,
                        const case_fields *fields)
{
    buffer_add(out, is_json ? SPAN("{") : SPAN("  - {"));
    for (size_t i = 0; i < CASE_COLUMNS; i++) {
        const char *quote = is_string(request, i) ? "\"" : "";
        if (i > 0)
            buffer_add(out, is_json ? SPAN(",") : SPAN(", "));
        buffer_printf(out, is_json ? "\"%s\":%s%s%s" : "%s: %s%s%s", column_names[request->kind][i],
                      quote, fields->text[i], quote);
    }
    buffer_add(out, SPAN("}\n"));
}

static void add_csv_field(buffer *out, size_t column, const char *text)
{
    buffer_add(out, span_of(text));
    buffer_add_byte(out, column == ANSWER_COLUMN ? '\n' : ',');
}

void case_text_begin(buffer *out, case_format format, case_kind kind)
{
    if (format == CASES_YAML)
        buffer_printf(out, "op: %s\nqueries:\n", kind == CASES_MOVE ? "move" : "zorder");
    for (size_t i = 0; format == CASES_CSV && i < CASE_COLUMNS; i++)
        add_csv_field(out, i, column_names[kind][i]);
}

void case_text_add(buffer *out, case_format format, const case_request *request, uint64_t id,
                   generated_case next)
{
    case_fields fields;
    *print_integer(fields.text[0], id) = '\0';
    if (request->kind == CASES_MOVE)
        print_move(&fields, next);
    else
        print_lookup(&fields, next.cell);

    if (format == CASES_CSV)
        for (size_t i = 0; i < CASE_COLUMNS; i++)
            add_csv_field(out, i, fields.text[i]);
    else if (format != CASES_JUDGE)
        add_mapping(out, format == CASES_JSONL, request, &fields);
    else if (request->kind == CASES_MOVE)
        buffer_printf(out, "%u %s\n%s %s\n", next.cell.depth, fields.text[1], fields.text[2],
                      fields.text[3]);
    else
        buffer_printf(out, "%s %s %s\n", fields.text[1], fields.text[2], fields.text[3]);
}
