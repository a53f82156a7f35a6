#include "format/held_row.h"

static const held_row *holder_of(const record_block *rows)
{
    return (const held_row *)rows;
}

/* A writer asks only for the layout's kept columns. */
static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    (void)row, (void)columns;
    memcpy(values, holder_of(rows)->kept.data, count * sizeof *values);
}

static size_t read_late_fields(record_block *rows, size_t row, const late_field **values)
{
    (void)row;
    *values = (const void *)holder_of(rows)->late.data;
    return holder_of(rows)->late.size / sizeof **values;
}

static const span *echo_csv(record_block *rows, const echo_request *wanted, size_t *size)
{
    (void)wanted;
    *size = holder_of(rows)->echo.size;
    return &holder_of(rows)->echo;
}

static const struct reader held_reader = {.name = "held",
                                          .read_row = read_row,
                                          .read_late_fields = read_late_fields,
                                          .echo_csv = echo_csv};

/* The buffer may yet move, so the spans are pointed at it afterwards, in the same order. */
static void point_at(span *text, const char **next)
{
    text->data = *next;
    *next += text->size;
}

void held_row_set(held_row *self, record_block *from, size_t row, const row_layout *layout)
{
    const struct reader *reader = from->source->reader;
    const formula_rule rule = row_layout_escaping(layout, reader);
    self->first_reader = reader;
    self->source.reader = &held_reader;
    self->records.source = &self->source;
    self->text.size = self->kept.size = self->late.size = self->csv.size = 0;
    field *kept = buffer_push(&self->kept, layout->kept_count * sizeof *kept);
    if (layout->kept_count > 0)
        reader->read_row(from, row, layout->kept, layout->kept_count, kept);
    for (size_t i = 0; i < layout->kept_count; i++) {
        buffer_add(&self->text, kept[i].text);
        csv_add_field(&self->csv, kept[i].text, layout->delimiter,
                      formula_rule_escapes(rule, kept[i].text));
    }
    self->echo = (span){buffer_string(&self->csv), self->csv.size - (layout->kept_count > 0)};

    const late_field *found = NULL;
    const size_t late_count = layout->keeps_late_fields && reader->read_late_fields
                                  ? reader->read_late_fields(from, row, &found)
                                  : 0;
    self->records.has_late_fields = late_count > 0;
    late_field *late = buffer_push(&self->late, late_count * sizeof *late);
    for (size_t i = 0; i < late_count; i++) {
        late[i] = found[i];
        buffer_add(&self->text, late[i].name);
        buffer_add(&self->text, late[i].value.text);
    }

    const char *next = buffer_string(&self->text);
    for (size_t i = 0; i < layout->kept_count; i++)
        point_at(&kept[i].text, &next);
    for (size_t i = 0; i < late_count; i++) {
        point_at(&late[i].name, &next);
        point_at(&late[i].value.text, &next);
    }
}

const struct reader *records_first_reader(const record_block *rows)
{
    return rows->source->reader == &held_reader ? holder_of(rows)->first_reader
                                                : rows->source->reader;
}

void held_row_free(held_row *self)
{
    buffer_free(&self->text);
    buffer_free(&self->kept);
    buffer_free(&self->late);
    buffer_free(&self->csv);
}
