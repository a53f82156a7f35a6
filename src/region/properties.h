/* The values that a region's features carry.
 *
 * Only those that are not null are stored, as each feature of a GeoJSON file may have a few of
 * thousands of names. Where most are there, every feature's whole row is kept ready instead. */
#ifndef REGION_PROPERTIES_H
#define REGION_PROPERTIES_H

#include "core/bits.h"
#include "format/csv/csv.h"
#include "format/schema.h"

/* A zeroed table is empty. Names may be added until it is finished. After that, any thread may read
 * it. */
typedef struct {
    csv_record names;
    bool is_among_semicolons; /* in the region's file, so 1.250 may be a whole number */
    buffer text, stored;
    uint32_t feature_count;
    field *rows; /* NULL if it is sparse */
    buffer csv_text;
    span *csv; /* the rows as padded CSV, with a delimiter after each value */
} property_table;

/* Copies the value. Features come in order. */
void properties_set(property_table *self, uint32_t feature, size_t column, field value);

/* The dialect is that of the rows that are kept as CSV. */
void properties_finish(property_table *self, uint32_t feature_count, char delimiter,
                       formula_rule escaping);
void properties_free(property_table *self);

static inline bool properties_are_sparse(const property_table *self)
{
    return !self->rows;
}

/* For a sparse table: fills in a value for each name. They are null for NO_FEATURE. */
void properties_fill_row(const property_table *self, uint32_t feature, field *row);

/* The same values, for a table that is not sparse. */
static inline const field *properties_row(const property_table *self, uint32_t feature)
{
    return self->rows + smaller(feature, self->feature_count) * self->names.count;
}

static inline span properties_row_as_csv(const property_table *self, uint32_t feature)
{
    return self->csv[smaller(feature, self->feature_count)];
}

#endif
