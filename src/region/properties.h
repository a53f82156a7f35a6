/* The values that a region's features carry. */
#ifndef REGION_PROPERTIES_H
#define REGION_PROPERTIES_H

#include "format/schema.h"

/* A zeroed table is empty. Names may be added until it is finished, as the features of a GeoJSON
 * file need not all have the same ones. After that, any thread may read it. */
typedef struct {
    csv_record names;
    buffer text, entries;
    field *values;
} property_table;

/* Copies the value. One that is never set is null. */
void properties_set(property_table *self, uint32_t feature, size_t column, field value);
void properties_finish(property_table *self, uint32_t feature_count);
void properties_free(property_table *self);

/* A value for each name. */
static inline const field *properties_of(const property_table *self, uint32_t feature)
{
    return self->values + feature * self->names.count;
}

#endif
