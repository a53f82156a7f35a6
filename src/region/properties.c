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
    self->values = allocate(feature_count * width + 1, sizeof *self->values);
    for (size_t i = 0; i < feature_count * width; i++)
        self->values[i] = (field){{text, 0}, FIELD_NULL};
    const property_entry *entries = (const void *)self->entries.data;
    for (size_t i = 0; i < self->entries.size / sizeof *entries; text += entries[i++].size)
        self->values[entries[i].feature * width + entries[i].column] =
            (field){{text, entries[i].size}, entries[i].kind};
    buffer_free(&self->entries);
}

void properties_free(property_table *self)
{
    csv_record_free(&self->names);
    buffer_free(&self->text);
    buffer_free(&self->entries);
    free(self->values);
    *self = (property_table){0};
}
