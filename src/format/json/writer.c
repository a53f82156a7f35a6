#include "format/json/writer.h"

#include "format/name_index.h"
#include "text/utf8.h"
#include "text/word.h"

static void add_value(buffer *out, field value)
{
    if (value.kind == FIELD_TEXT)
        json_add_string(out, value.text);
    else
        buffer_add(out, value.kind == FIELD_JSON ? value.text : SPAN("null"));
}

/* Whether padded text is all ASCII that needs no escape. */
static inline bool is_plain_text(span text)
{
    for (size_t at = 0; at < text.size; at += 8) {
        const uint64_t word = load_word(text.data + at);
        /* A borrow can only mark bytes after the first control character. */
        const uint64_t odd = word_find(word, '"') | word_find(word, '\\') |
                             (((word - EACH_BYTE(' ')) | word) & EACH_BYTE(0x80));
        if (odd != 0)
            return at + lowest_bit(odd) / 8 >= text.size;
    }
    return true;
}

/* The fast twin of add_value, with the value's label. Both are padded, unless the text is empty.
 * It adds nothing, and returns false, if the value is not plain. */
static inline bool add_plain_member(buffer *out, span label, field value, bool may_need_escapes)
{
    const bool is_string = value.kind == FIELD_TEXT;
    if (value.text.size == 0 || (is_string && may_need_escapes && !is_plain_text(value.text)))
        return false;
    char *to = copy_padded(buffer_reserve(out, label.size + value.text.size + 2), label);
    *to = '"';
    to = copy_padded(to + is_string, value.text);
    *to = '"';
    buffer_set_end(out, to + is_string);
    return true;
}

/* JSON readers keep only one value of a key, so a name that CSV repeats gets its position after it.
 */
static void make_labels(row_encoder *self)
{
    const schema *columns = &self->layout->columns;
    if (self->labels.count == schema_count(columns))
        return;
    name_index index = name_index_make(&columns->names);
    buffer name = {0}, label = {0};
    for (size_t i = 0; i < schema_count(columns); i++) {
        name.size = label.size = 0;
        buffer_add(&name, schema_name(columns, i));
        for (size_t other; (other = name_index_find_exact(&index, buffer_span(&name))) != i &&
                           other != NO_COLUMN;)
            buffer_printf(&name, "_%zu", i + 1);
        buffer_add_byte(&label, ',');
        json_add_string(&label, buffer_span(&name));
        buffer_add_byte(&label, ':');
        csv_record_add(&self->labels, buffer_span(&label));
    }
    buffer_free(&name);
    buffer_free(&label);
    name_index_free(&index);
}

static bool is_column(const row_layout *layout, size_t first, span name)
{
    for (size_t i = first; i < schema_count(&layout->columns); i++)
        if (span_equals(name, schema_name(&layout->columns, i)))
            return true;
    return false;
}

static void add_renamed(const row_layout *layout, const late_field *late, size_t count, span name,
                        buffer *out)
{
    buffer other = {0};
    buffer_add(&other, name);
    for (bool is_taken = true; is_taken;) {
        buffer_add(&other, SPAN("_input"));
        is_taken = is_column(layout, 0, buffer_span(&other));
        for (size_t i = 0; i < count; i++)
            is_taken |= span_equals(late[i].name, buffer_span(&other));
    }
    json_add_string(out, buffer_span(&other));
    buffer_free(&other);
}

/* The result columns were named before these were met, so it is a late name that gives way. */
static void add_late_fields(const row_layout *layout, const row_block *rows, size_t row,
                            buffer *out)
{
    /* Of the kept columns, only a feature's geometry, the last, can have a late field's name. */
    const size_t first_rival = layout->table_count - !rows->records->source->keeps_features;
    const late_field *late = NULL;
    const size_t count =
        rows->records->reader->read_late_fields(rows->records, row_source(rows, row), &late);
    for (size_t i = 0; i < count; i++) {
        buffer_add_byte(out, ',');
        if (is_column(layout, first_rival, late[i].name))
            add_renamed(layout, late, count, late[i].name, out);
        else
            json_add_string(out, late[i].name);
        buffer_add_byte(out, ':');
        add_value(out, late[i].value);
    }
}

static void add_members(row_encoder *self, const row_block *rows, size_t row, size_t first,
                        buffer *out)
{
    const row_layout *layout = self->layout;
    const size_t count = schema_count(&layout->columns);
    const size_t padded_count = layout->kept_count + layout->printed_count;
    const field *values = row_encoder_fields(self, rows, row);
    const extent *labels = (const void *)self->labels.extents.data;
    for (size_t i = first; i < count; i++) {
        const span label = buffer_part(&self->labels.text, labels[i]);
        const bool is_users = schema_type(&layout->columns, i) == COLUMN_TEXT;
        if (i >= padded_count || !add_plain_member(out, label, values[i], is_users)) {
            buffer_add(out, label);
            add_value(out, values[i]);
        }
    }
}

void json_add_row(row_encoder *self, const row_block *rows, size_t row, buffer *out)
{
    const row_layout *layout = self->layout;
    const size_t start = out->size;
    make_labels(self);
    const bool may_have_late = layout->keeps_late_fields && rows->records;
    const bool is_whole_feature = may_have_late && rows->records->source->keeps_features;
    if (is_whole_feature)
        add_late_fields(layout, rows, row, out);
    add_members(self, rows, row, is_whole_feature ? layout->table_count : 0, out);
    if (may_have_late && !is_whole_feature && rows->records->has_late_fields)
        add_late_fields(layout, rows, row, out);
    /* The first member's comma becomes the opening brace. */
    if (out->size == start)
        buffer_add_byte(out, '{');
    out->data[start] = '{';
    buffer_add_byte(out, '}');
}

/* Fetching whole columns pays only for a long run of rows, and a narrow table. */
enum { LEAST_RUN = 32, MOST_RUN_COLUMNS = 32 };

/* The values of a run's rows, a column after another. NULL if they must be read row by row. */
static const field *read_run(row_encoder *self, const row_block *rows)
{
    const row_layout *layout = self->layout;
    const size_t kept = layout->kept_count, count = schema_count(&layout->columns);
    record_block *records = rows->records;
    if (rows->end - rows->first < LEAST_RUN || count == 0 || count > MOST_RUN_COLUMNS ||
        count > kept + layout->printed_count || !rows->found ||
        (records &&
         (rows->source != EACH_ITS_OWN || !records->reader->read_fields ||
          records->faults.size > 0 || records->has_late_fields || records->source->keeps_features)))
        return NULL;
    field *values = (void *)buffer_reserve(&self->scratch, count * BATCH_ROWS * sizeof *values);
    for (size_t i = 0; i < kept; i++)
        if (!records ||
            !records->reader->read_fields(records, layout->kept[i], values + i * BATCH_ROWS))
            return NULL;
    for (size_t i = kept; i < count; i++) {
        const column_type type = schema_type(&layout->columns, i);
        for (size_t row = rows->first; row < rows->end; row++)
            values[i * BATCH_ROWS + row] =
                field_of_result(results_column(rows->found, row, i - kept), type);
    }
    return values;
}

/* The fast twin of json_add_row, with a line end after each row or else a comma and one before it.
 * It stops at a row that has an empty value or needs an escape, and returns that row. */
static size_t add_plain_rows(const row_encoder *self, const row_block *rows, const field *values,
                             size_t row, bool is_in_array, buffer *out)
{
    const size_t count = self->labels.count, end = rows->end;
    span labels[MOST_RUN_COLUMNS];
    bool may_need_escapes[MOST_RUN_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        labels[i] = csv_field(&self->labels, i);
        may_need_escapes[i] = schema_type(&self->layout->columns, i) == COLUMN_TEXT;
    }
    const size_t row_room =
        self->labels.text.size + rows->found->stride + 2 * count + sizeof ",\n}";
    char *to = buffer_reserve(out, (end - row) * row_room +
                                       (rows->records ? rows->records->text.size : 0));
    for (; row < end; row++) {
        char *const start = to;
        if (is_in_array)
            to = mempcpy(to, ",\n", 2);
        char *const brace = to;
        for (size_t i = 0; i < count; i++) {
            const field value = values[i * BATCH_ROWS + row];
            const bool is_string = value.kind == FIELD_TEXT;
            if (value.text.size == 0 ||
                (is_string && may_need_escapes[i] && !is_plain_text(value.text))) {
                buffer_set_end(out, start);
                return row;
            }
            to = copy_padded(to, labels[i]);
            *to = '"';
            to = copy_padded(to + is_string, value.text);
            *to = '"';
            to += is_string;
        }
        *brace = '{';
        *to++ = '}';
        *to = '\n';
        to += !is_in_array;
    }
    buffer_set_end(out, to);
    return row;
}

/* JSON Lines has an object on each line, and so has an array. */
static void write_rows(row_encoder *self, const row_block *rows, buffer *out)
{
    const bool is_in_array = self->writer->opening != NULL;
    make_labels(self);
    const field *values = read_run(self, rows);
    for (size_t row = rows->first; row < rows->end; row++) {
        if (values && out->size > 0)
            row = add_plain_rows(self, rows, values, row, is_in_array, out);
        if (row == rows->end)
            break;
        if (is_in_array)
            buffer_add(out, out->size > 0 ? SPAN(",\n") : SPAN("\n"));
        json_add_row(self, rows, row, out);
        if (!is_in_array)
            buffer_add_byte(out, '\n');
    }
}

const struct writer json_writer = {
    .name = "json",
    .suffixes = {".json"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .write_rows = write_rows,
    .opening = "[",
    .between = ",",
    .closing = "\n]\n",
};

const struct writer jsonl_writer = {
    .name = "jsonl",
    .suffixes = {".jsonl", ".ndjson"},
    .needs_utf8 = true,
    .writes_late_fields = true,
    .write_rows = write_rows,
};
