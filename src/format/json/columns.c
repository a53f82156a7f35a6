#include "format/json/columns.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

/* The name's slot, or the free one where it belongs. The hash is FNV-1a. */
static uint32_t *find_slot(const json_columns *self, span name)
{
    uint32_t hash = 2166136261;
    for (size_t i = 0; i < name.size; i++)
        hash = (hash ^ (uint8_t)name.data[i]) * 16777619;
    for (size_t place = hash;; place++) {
        uint32_t *slot = &self->slots[place & (self->slot_count - 1)];
        if (*slot == 0 || span_equals(csv_field(&self->names, *slot - 1), name))
            return slot;
    }
}

static void grow_slots(json_columns *self)
{
    free(self->slots);
    self->slot_count = larger(16, 2 * self->slot_count);
    self->slots = allocate(self->slot_count, sizeof *self->slots);
    for (uint32_t column = 0; column < self->names.count; column++)
        *find_slot(self, csv_field(&self->names, column)) = column + 1;
}

bool json_columns_add(json_columns *self, span name)
{
    if (2 * self->names.count >= self->slot_count)
        grow_slots(self);
    uint32_t *slot = find_slot(self, name);
    if (*slot != 0)
        return false;
    csv_record_add(&self->names, name);
    *slot = (uint32_t)self->names.count;
    return true;
}

uint32_t json_columns_find(const json_columns *self, span name)
{
    const uint32_t slot = self->slots ? *find_slot(self, name) : 0;
    return slot > 0 ? slot - 1 : UNKNOWN_KEY;
}

void json_columns_free(json_columns *self)
{
    csv_record_free(&self->names);
    free(self->slots);
    *self = (json_columns){0};
}
