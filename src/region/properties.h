/* The values that a region's features carry. */
#ifndef REGION_PROPERTIES_H
#define REGION_PROPERTIES_H

#include "core/bits.h"
#include "format/schema.h"

/* A zeroed table is empty. Names may be added until it is finished, as the features of a GeoJSON
 * file need not all have the same ones. After that, any thread may read it. */
typedef struct {
    csv_record names;
    buffer text, entries;
    field *values;
    buffer csv_text;
    span *csv; /* NULL until it is encoded */
    uint32_t feature_count;
} property_table;

/* Copies the value. One that is never set is null. */
void properties_set(property_table *self, uint32_t feature, size_t column, field value);
void properties_finish(property_table *self, uint32_t feature_count);

/* Keeps each finished feature's values as padded CSV too, with a delimiter after each. */
void properties_encode(property_table *self, char delimiter, bool escape_formulas);

void properties_free(property_table *self);

/* A value for each name. They are null for NO_FEATURE. */
static inline const field *properties_of(const property_table *self, uint32_t feature)
{
    return self->values + smaller(feature, self->feature_count) * self->names.count;
}

static inline span properties_as_csv(const property_table *self, uint32_t feature)
{
    return self->csv[smaller(feature, self->feature_count)];
}

#endif
