/* Two hash tables, one after the other and each at most half full: one of the exact names, and one
 * of the names in lower case and without spaces round them. */
#include "format/name_index.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

/* The name's slot, or the free one where it belongs. The hash is FNV-1a. */
static inline found_column *find_slot(const name_index *self, span name, bool is_loose)
{
    uint32_t hash = 2166136261;
    if (is_loose)
        name = span_trim(name);
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (uint8_t)(is_loose ? to_lower(name.data[i]) : name.data[i])) * 16777619;
    for (size_t place = hash;; place++) {
        found_column *slot =
            &self->slots[is_loose * self->slot_count + (place & (self->slot_count - 1))];
        if (slot->column == NO_COLUMN)
            return slot;
        const span held = csv_field(&self->names, slot->column);
        if (is_loose ? names_match(held, name) : span_equals(held, name))
            return slot;
    }
}

void name_index_add(name_index *self, span name)
{
    uint32_t column = (uint32_t)self->names.count;
    csv_record_add(&self->names, name);
    if (2 * self->names.count >= self->slot_count) {
        self->slot_count = larger(16, 2 * self->slot_count);
        self->slots = reallocate(self->slots, 2 * self->slot_count, sizeof *self->slots);
        for (size_t i = 0; i < 2 * self->slot_count; i++)
            self->slots[i] = (found_column){.column = NO_COLUMN};
        column = 0;
    }
    for (; column < self->names.count; column++) {
        for (int is_loose = 0; is_loose < 2; is_loose++) {
            found_column *slot = find_slot(self, csv_field(&self->names, column), is_loose);
            slot->is_repeated = slot->column != NO_COLUMN;
            if (!slot->is_repeated)
                slot->column = column;
        }
    }
}

name_index name_index_make(const csv_record *names)
{
    name_index self = {0};
    for (size_t i = 0; i < names->count; i++)
        name_index_add(&self, csv_field(names, i));
    return self;
}

void name_index_free(name_index *self)
{
    csv_record_free(&self->names);
    free(self->slots);
}

uint32_t name_index_find_exact(const name_index *self, span name)
{
    return self->slots ? find_slot(self, name, false)->column : NO_COLUMN;
}

found_column name_index_find(const name_index *self, span name)
{
    if (!self->slots)
        return (found_column){.column = NO_COLUMN};
    const found_column exact = *find_slot(self, name, false);
    return exact.column != NO_COLUMN ? exact : *find_slot(self, name, true);
}
