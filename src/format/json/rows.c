#include "format/json/rows.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

/* A wide table has fewer rows in a block, so that their values stay in the cache. */
enum { MOST_BLOCK_VALUES = 16384 };

void json_rows_begin_block(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    if (!self->values) {
        const size_t width = larger(rows->source->column_count, 1);
        self->most_rows = smaller(BATCH_ROWS, MOST_BLOCK_VALUES / width + 1);
        self->values = allocate(self->most_rows * width, sizeof *self->values);
    }
    self->rewritten.size = 0;
    self->text_size = text.size;
}

/* Copies well-formed JSON without the white space between its tokens. Returns the new end. */
static char *copy_compact(char *to, span json)
{
    bool is_in_string = false;
    for (size_t at = 0; at < json.size; at++) {
        const char byte = json.data[at];
        *to = byte;
        to += is_in_string || !json_is_space(byte);
        is_in_string ^= byte == '"';
        if (byte == '\\')
            *to++ = json.data[++at];
    }
    return to;
}

/* What is rewritten is never longer than its source. */
static span rewrite(json_rows *self, span text, bool is_json)
{
    char *start = buffer_reserve(&self->rewritten, self->rewritten.size == 0 ? self->text_size : 0);
    const char *end = is_json ? copy_compact(start, text) : mempcpy(start, text.data, text.size);
    buffer_set_end(&self->rewritten, end);
    return span_between(start, end);
}

/* Text that had escapes is in the members' own buffer, which the next record takes over. */
static span keep_text(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    const bool is_source = (uintptr_t)text.data - (uintptr_t)rows->text.data < self->text_size;
    return is_source ? text : rewrite(self, text, false);
}

field json_rows_keep_value(record_block *rows, const json_member *member)
{
    switch (member->type) {
    case JSON_NULL:
        return (field){{member->text.data, 0}, FIELD_NULL};
    case JSON_STRING:
        return (field){keep_text(rows, member->text), FIELD_TEXT};
    case JSON_OBJECT_START:
    case JSON_ARRAY_START:
        return (field){rewrite(rows->splitter, member->text, true), FIELD_JSON};
    default:
        return (field){member->text, FIELD_JSON};
    }
}

static int compare_names(const void *one, const void *other)
{
    const span *a = one, *b = other;
    return a->size != b->size ? (a->size < b->size ? -1 : 1) : memcmp(a->data, b->data, a->size);
}

static size_t list_late_fields(const json_rows *self, size_t row, size_t end,
                               const late_field **values)
{
    const size_t start = row > 0 ? self->late_ends[row - 1] : 0;
    *values = start < end ? (const void *)(self->late_fields.data + start) : NULL;
    return start < end ? (end - start) / sizeof(late_field) : 0;
}

const span *json_rows_find_repeated_late_key(record_block *rows)
{
    json_rows *self = rows->splitter;
    const late_field *late;
    const size_t count = list_late_fields(self, rows->count, self->late_fields.size, &late);
    if (count < 2)
        return NULL;
    self->scratch.size = 0;
    span *names = buffer_push(&self->scratch, count * sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = late[i].name;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (span_equals(names[i - 1], names[i]))
            return &names[i];
    return NULL;
}

const span *json_rows_put_members(record_block *rows, const json_members *members)
{
    json_rows *self = rows->splitter;
    field *values = self->values + rows->count * rows->source->column_count;
    const span *repeated = NULL;
    for (size_t i = 0; i < members->count; i++) {
        const json_member *member = &members->items[i];
        const uint32_t column = json_columns_find(&json_table_of(rows)->columns, member->name);
        if (column == UNKNOWN_KEY) {
            late_field *late = buffer_push(&self->late_fields, sizeof *late);
            late->name = keep_text(rows, member->name);
            late->value = json_rows_keep_value(rows, member);
        } else if (values[column].text.data) {
            repeated = &member->name;
        } else {
            values[column] = json_rows_keep_value(rows, member);
        }
    }
    const span *repeated_late = json_rows_find_repeated_late_key(rows);
    if (repeated_late) /* They would be repeated in the output too. */
        self->late_fields.size = rows->count > 0 ? self->late_ends[rows->count - 1] : 0;
    return repeated ? repeated : repeated_late;
}

void json_rows_refuse_repeated_key(record_block *rows, span name)
{
    FAULT_RECORD(rows, rows->count, "the object has the key %s twice; keep one of them",
                 quoted(name).text);
}

bool json_rows_add(record_block *rows, span record, json_mark_kind kind, record_parser *parse)
{
    json_rows_clear_row(rows);
    const json_outcome outcome = parse(rows, record);
    if (json_fault_ends_table(outcome.status, kind)) {
        const span before = span_between(rows->text.data, record.data + outcome.offset);
        return fail(&rows->failure, ((location){NULL, span_count_line_ends(before)}), "%s",
                    json_describe_fault(record, outcome).text);
    }
    if (outcome.status != JSON_OK)
        FAULT_RECORD(rows, rows->count, "%s", json_describe_fault(record, outcome).text);
    json_rows_end_row(rows, record);
    return true;
}

void json_rows_free(void *splitter)
{
    json_rows *self = splitter;
    free(self->values);
    free(self->guesses);
    buffer_free(&self->late_fields);
    buffer_free(&self->rewritten);
    buffer_free(&self->scratch);
    json_members_free(&self->members);
    json_members_free(&self->properties);
}

void json_rows_read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    (void)is_free_text;
    const json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count, count = rows->count;
    const span empty = {rows->text.data, 0};
    for (size_t row = 0; row < count; row++) {
        const span text = self->values[row * width + column].text;
        values[row] = text.data ? text : empty;
    }
    size_t fault_count;
    const record_fault *faults = records_faults(rows, &fault_count);
    for (size_t i = 0; i < fault_count; i++)
        values[faults[i].row] = empty;
}

void json_rows_read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                        field *values)
{
    json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count;
    const field *own = self->values + row * width;
    for (size_t i = 0; i < count; i++)
        values[i] =
            own[columns[i]].text.data ? own[columns[i]] : (field){{rows->text.data, 0}, FIELD_NULL};
    /* A geometry can be huge and is seldom written, so it is only now put on one line. */
    for (size_t i = 0; rows->source->hidden_count > 0 && i < count; i++) {
        if (columns[i] == width - 1) {
            self->scratch.size = 0;
            char *start = buffer_reserve(&self->scratch, values[i].text.size);
            values[i].text = span_between(start, copy_compact(start, values[i].text));
        }
    }
}

size_t json_rows_read_late_fields(record_block *rows, size_t row, const late_field **values)
{
    const json_rows *self = rows->splitter;
    return list_late_fields(self, row, self->late_ends[row], values);
}

bool json_rows_has_field(const record_block *rows, size_t row, size_t column)
{
    const json_rows *self = rows->splitter;
    return self->values[row * rows->source->column_count + column].text.data != NULL;
}

span json_rows_text(const record_block *rows, size_t row)
{
    const json_rows *self = rows->splitter;
    return self->texts[row];
}

uint64_t json_rows_line(const record_block *rows, size_t row)
{
    return span_count_line_ends(span_between(rows->text.data, json_rows_text(rows, row).data));
}

void json_table_close(table_source *from)
{
    json_table *table = from->cutter;
    if (table)
        json_columns_free(&table->columns);
    free(table);
    from->cutter = NULL;
}
