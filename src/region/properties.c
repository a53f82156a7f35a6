#include "region/properties.h"

#include "text/memory.h"

#include <stdlib.h>

/* The entries' values stand in `text` in the same order. */
typedef struct {
    size_t size;
    uint32_t feature, column;
    field_kind kind;
} property_entry;

void properties_set(property_table *self, uint32_t feature, size_t column, field value)
{
    *(property_entry *)buffer_push(&self->entries, sizeof(property_entry)) =
        (property_entry){value.text.size, feature, (uint32_t)column, value.kind};
    buffer_add(&self->text, value.text);
}

void properties_finish(property_table *self, uint32_t feature_count)
{
    const size_t width = self->names.count;
    const char *text = buffer_string(&self->text);
    const size_t count = (feature_count + (size_t)1) * width;
    self->feature_count = feature_count;
    self->values = allocate(count + 1, sizeof *self->values);
    for (size_t i = 0; i < count; i++)
        self->values[i] = (field){{text, 0}, FIELD_NULL};
    const property_entry *entries = (const void *)self->entries.data;
    for (size_t i = 0; i < self->entries.size / sizeof *entries; text += entries[i++].size)
        self->values[entries[i].feature * width + entries[i].column] =
            (field){{text, entries[i].size}, entries[i].kind};
    buffer_free(&self->entries);
}

void properties_encode(property_table *self, char delimiter, bool escape_formulas)
{
    self->csv = allocate(self->feature_count + (size_t)1, sizeof *self->csv);
    for (uint32_t feature = 0; feature <= self->feature_count; feature++) {
        const size_t start = self->csv_text.size;
        for (size_t i = 0; i < self->names.count; i++)
            csv_add_field(&self->csv_text, properties_of(self, feature)[i].text, delimiter,
                          escape_formulas);
        self->csv[feature].size = self->csv_text.size - start;
    }
    const char *text = buffer_string(&self->csv_text);
    for (uint32_t feature = 0; feature <= self->feature_count; text += self->csv[feature++].size)
        self->csv[feature].data = text;
}

void properties_free(property_table *self)
{
    buffer_free(&self->csv_text);
    free(self->csv);
    csv_record_free(&self->names);
    buffer_free(&self->text);
    buffer_free(&self->entries);
    free(self->values);
    *self = (property_table){0};
}
