/* Two hash tables, one after the other and each at most half full: one of the exact names, and one
 * of the names in lower case and without spaces round them. */
#include "format/name_index.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

struct name_slot {
    uint32_t position; /* from 1, or 0 if the slot is free */
    bool is_repeated;
};

/* The name's slot, or the free one where it belongs. The hash is FNV-1a. */
static inline struct name_slot *find_slot(const name_index *self, span name, bool is_loose)
{
    uint32_t hash = 2166136261;
    if (is_loose)
        name = span_trim(name);
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (uint8_t)(is_loose ? to_lower(name.data[i]) : name.data[i])) * 16777619;
    for (size_t place = hash;; place++) {
        struct name_slot *slot =
            &self->slots[is_loose * self->slot_count + (place & (self->slot_count - 1))];
        if (slot->position == 0)
            return slot;
        const span held = csv_field(self->names, slot->position - 1);
        if (is_loose ? span_equals_any_case(span_trim(held), name) : span_equals(held, name))
            return slot;
    }
}

void name_index_update(name_index *self)
{
    if (2 * self->names->count >= self->slot_count) {
        while (2 * self->names->count >= self->slot_count)
            self->slot_count = larger(16, 2 * self->slot_count);
        free(self->slots);
        self->slots = allocate(2 * self->slot_count, sizeof *self->slots);
        self->count = 0;
    }
    for (; self->count < self->names->count; self->count++) {
        for (int is_loose = 0; is_loose < 2; is_loose++) {
            struct name_slot *slot = find_slot(self, csv_field(self->names, self->count), is_loose);
            slot->is_repeated = slot->position != 0;
            if (!slot->is_repeated)
                slot->position = (uint32_t)self->count + 1;
        }
    }
}

name_index name_index_make(const csv_record *names)
{
    name_index self = {.names = names};
    name_index_update(&self);
    return self;
}

void name_index_free(name_index *self)
{
    free(self->slots);
}

static size_t column_of(const struct name_slot *slot)
{
    return slot->position > 0 ? slot->position - 1 : NO_NAME;
}

size_t name_index_find_exact(const name_index *self, span name)
{
    return column_of(find_slot(self, name, false));
}

size_t name_index_find(const name_index *self, span name, bool *is_repeated)
{
    const struct name_slot *slot = find_slot(self, name, false);
    if (slot->position == 0)
        slot = find_slot(self, name, true);
    *is_repeated = slot->is_repeated;
    return column_of(slot);
}
