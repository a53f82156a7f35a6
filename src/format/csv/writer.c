/* RFC 4180 CSV, with LF line ends.
 *
 * The plain way takes each row apart into fields, and quotes those that need it. Most rows need
 * none of that: a CSV input is already in the right form, and results were printed with the
 * delimiter between their columns. For those, join_rows only copies the two side by side. */
#include "format/writer.h"

#include <assert.h>

static void add_field(const row_layout *layout, span text, formula_rule rule, buffer *out)
{
    csv_add_field(out, text, layout->delimiter, formula_rule_escapes(rule, text));
}

static bool is_tables_own(const row_layout *layout, size_t column)
{
    return column < layout->kept_count && layout->kept[column] < layout->table_count;
}

static void write_header(const row_layout *layout, buffer *out)
{
    const size_t start = out->size;
    for (size_t i = 0; i < schema_count(&layout->columns); i++)
        add_field(layout, schema_name(&layout->columns, i),
                  row_layout_escaping(layout, is_tables_own(layout, i) ? layout->reader : NULL),
                  out);
    csv_end_row(out, start);
}

static formula_rule rule_for_result(const row_layout *layout, size_t column)
{
    const column_type type = schema_type(&layout->columns, column);
    /* The only printed text is a path, and a template that is a formula is meant as one. */
    const bool is_printed = column - layout->kept_count < layout->printed_count;
    const bool is_users = type == COLUMN_TEXT || type == COLUMN_UNCOMPARED;
    return is_users && (!is_printed || layout->escaping == ESCAPE_SIGNS) ? layout->escaping
                                                                         : ESCAPE_NOTHING;
}

static void write_field_by_field(row_encoder *self, const row_block *rows, size_t row, buffer *out)
{
    const row_layout *layout = self->layout;
    const field *values = row_encoder_fields(self, rows, row);
    const formula_rule kept_rule = row_layout_escaping(
        layout, rows->records && rows->records->source ? rows->records->source->reader : NULL);
    const size_t start = out->size;
    for (size_t i = 0; i < schema_count(&layout->columns); i++)
        add_field(layout, values[i].text,
                  is_tables_own(layout, i)      ? kept_rule
                  : values[i].kind == FIELD_CSV ? row_layout_escaping(layout, &csv_reader)
                                                : rule_for_result(layout, i),
                  out);
    csv_end_row(out, start);
}

/* No key, number or status holds one of these, but WKT has commas and a path may have anything. */
static bool prints_no_delimiter(const row_layout *layout)
{
    bool is_safe = span_has(SPAN(",;|\t"), layout->delimiter);
    for (size_t i = 0; i < layout->printed_count; i++) {
        const column_type type = schema_type(&layout->columns, layout->kept_count + i);
        is_safe &= type != COLUMN_TEXT && (type != COLUMN_WKT || layout->delimiter != ',');
    }
    return is_safe;
}

static bool has_empty_row(const row_layout *layout, const row_block *rows)
{
    bool found = false;
    for (size_t row = rows->first; schema_count(&layout->columns) == 1 && row < rows->end; row++)
        found |= results_text(rows->found, row).size == 0;
    return found;
}

static bool can_join(const row_layout *layout, const row_block *rows)
{
    return rows->found && !rows->attached && layout->attached_count == 0 && !layout->has_groups &&
           layout->printed_count > 0 && rows->found->separator == layout->delimiter &&
           prints_no_delimiter(layout) && !has_empty_row(layout, rows);
}

/* Each status goes in the slack after its slot, so the result itself stays as it was. */
static void add_statuses(const row_block *rows, char **ends)
{
    static_assert((size_t)STATUS_WIDTH <= SLOT_SLACK, "a status must fit after a slot");
    for (size_t row = rows->first; row < rows->end; row++) {
        const span status = status_name(row_status(rows, row));
        memcpy(rows->found->ends[row], status.data, STATUS_WIDTH);
        ends[row] = rows->found->ends[row] + status.size + 1;
    }
}

/* The fast twin of write_field_by_field. False if the reader cannot echo the rows. */
static bool join_rows(const row_encoder *self, const row_block *rows, buffer *out)
{
    const row_layout *layout = self->layout;
    const results *found = rows->found;
    const size_t first = rows->first, count = rows->end - first;
    span same = {found->text.data, 0}, repeated[BATCH_ROWS];
    const span *echoes = NULL;
    size_t echo_size = 0;
    printed_slots middle = {0};
    if (layout->kept_count > 0) {
        echoes = row_layout_echo(layout, rows->records,
                                 rows->source == EACH_ITS_OWN ? &middle : NULL, &echo_size);
        if (!echoes)
            return false;
        same = echoes[row_source(rows, first)];
    }
    if (!echoes || rows->source != EACH_ITS_OWN) {
        for (size_t row = first; row < rows->end; row++)
            repeated[row] = same;
        echoes = repeated;
        echo_size = count * same.size;
    }
    char *with_status[BATCH_ROWS];
    if (layout->has_status)
        add_statuses(rows, with_status);
    char *const *ends = layout->has_status ? with_status : found->ends;
    const char lead = (char)(layout->kept_count > 0 ? layout->delimiter : 0);
    if (middle.first) {
        middle.first += first * middle.stride;
        middle.ends += first;
    }
    const printed_slots right = {results_slot(found, first), found->stride, ends + first};
    char *to = buffer_reserve(out, echo_size + count * (middle.stride + found->stride));
    buffer_set_end(out, self->kernel->join_rows(echoes + first, lead, middle.first ? &middle : NULL,
                                                right, count, to));
    return true;
}

static bool can_echo(const row_layout *layout, const row_block *rows)
{
    /* Between spaces an empty field needs quotes. */
    return layout->delimiter != ' ' && layout->printed_count == 0 && layout->kept_count > 0 &&
           rows->found && !rows->attached &&
           (layout->attached_count == 0 || rows->found->has_attached_csv) &&
           rows->source == EACH_ITS_OWN;
}

/* The same for rows that have nothing printed, and may have values attached. */
static bool echo_rows(const row_layout *layout, const row_block *rows, buffer *out)
{
    const row_layout own = *layout;
    const span *attached = rows->found->attached_csv;
    size_t size;
    const span *echoes = row_layout_echo(layout, rows->records, NULL, &size);
    if (!echoes)
        return false;
    for (size_t row = rows->first; own.attached_count > 0 && row < rows->end; row++)
        size += attached[row].size;
    char *to =
        buffer_reserve(out, size + (rows->end - rows->first) * (STATUS_WIDTH + sizeof "\"\""));
    for (size_t row = rows->first, end = rows->end; row < end; row++) {
        const char *start = to;
        to = copy_padded(to, echoes[row]);
        *to++ = own.delimiter;
        if (own.attached_count > 0)
            to = copy_padded(to, attached[row]);
        if (own.has_status)
            to = copy_padded(to, status_name(row_status(rows, row))) + 1;
        if (to == start + 1)
            to = mempcpy(to - 1, "\"\"", sizeof "\"\"");
        to[-1] = '\n';
    }
    buffer_set_end(out, to);
    return true;
}

static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    if (can_join(self->layout, rows)
            ? join_rows(self, rows, out)
            : can_echo(self->layout, rows) && echo_rows(self->layout, rows, out))
        return;
    for (size_t row = rows->first; row < rows->end; row++)
        write_field_by_field(self, rows, row, out);
}

const struct writer csv_writer = {
    .name = "csv",
    .write_header = write_header,
    .write_rows = write_rows,
};
