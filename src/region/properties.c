#include "region/properties.h"

#include "text/memory.h"

#include <stdlib.h>

/* Whole rows are kept if they have at most this many values for each that is set, and some more. */
enum { VALUES_PER_STORED = 4, SPARE_VALUES = 1 << 18 };

typedef struct {
    size_t start, size; /* in `text` */
    uint32_t feature, column;
    field_kind kind;
} stored_value;

void properties_set(property_table *self, uint32_t feature, size_t column, field value)
{
    *(stored_value *)buffer_push(&self->stored, sizeof(stored_value)) =
        (stored_value){self->text.size, value.text.size, feature, (uint32_t)column, value.kind};
    buffer_add(&self->text, value.text);
}

static size_t stored_count(const property_table *self)
{
    return self->stored.size / sizeof(stored_value);
}

void properties_fill_row(const property_table *self, uint32_t feature, field *row)
{
    const stored_value *stored = (const void *)self->stored.data;
    for (size_t column = 0; column < self->names.count; column++)
        row[column] = (field){{self->text.data, 0}, FIELD_NULL};
    size_t i = 0;
    for (size_t left = stored_count(self); left > 0; left /= 2)
        i += stored[i + left / 2].feature < feature ? (left + 1) / 2 : 0;
    for (; i < stored_count(self) && stored[i].feature == feature; i++)
        row[stored[i].column] =
            (field){{self->text.data + stored[i].start, stored[i].size}, stored[i].kind};
}

/* The row after the last feature's is all null. */
void properties_finish(property_table *self, uint32_t feature_count, char delimiter,
                       formula_rule escaping)
{
    const size_t width = self->names.count, height = feature_count + (size_t)1;
    buffer_string(&self->text);
    self->feature_count = feature_count;
    if (width * height > VALUES_PER_STORED * stored_count(self) + SPARE_VALUES)
        return;
    self->rows = allocate(width * height + 1, sizeof *self->rows);
    self->csv = allocate(height, sizeof *self->csv);
    for (uint32_t feature = 0; feature < height; feature++) {
        field *row = self->rows + feature * width;
        const size_t start = self->csv_text.size;
        properties_fill_row(self, feature, row);
        for (size_t column = 0; column < width; column++)
            csv_add_field(&self->csv_text, row[column].text, delimiter,
                          formula_rule_escapes(escaping, row[column].text));
        self->csv[feature].size = self->csv_text.size - start;
    }
    const char *text = buffer_string(&self->csv_text);
    for (size_t feature = 0; feature < height; text += self->csv[feature++].size)
        self->csv[feature].data = text;
    buffer_free(&self->stored);
}

void properties_free(property_table *self)
{
    buffer_free(&self->csv_text);
    free(self->csv);
    csv_record_free(&self->names);
    buffer_free(&self->text);
    buffer_free(&self->stored);
    free(self->rows);
    *self = (property_table){0};
}
