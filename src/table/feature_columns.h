/* Some of the columns of a region's table, by name.
 *
 * The header of a JSON table has only its first row's keys. So a name that is not there is looked
 * for in each row, and is unknown only if no row has had it. */
#ifndef TABLE_FEATURE_COLUMNS_H
#define TABLE_FEATURE_COLUMNS_H

#include "format/reader.h"
#include "job/settings.h"

/* A zeroed one is empty. */
typedef struct {
    csv_record names;
    buffer places;    /* one for each name that was chosen. The late names follow those */
    void *late_names; /* a tree for tsearch */
} feature_columns;

void feature_columns_add(feature_columns *self, span name, const csv_record *header);
void feature_columns_add_at(feature_columns *self, span name, uint32_t column);

/* How many those two have added. Only these can be read and checked. */
size_t feature_columns_chosen(const feature_columns *self);

/* A row's values whose keys are not in the header, and their count. */
size_t feature_read_late(record_block *records, size_t row, const late_field **values);

/* The place of such a key among the names, to which it is added if it is new. */
size_t feature_columns_add_late(feature_columns *self, span name);

/* The value lasts until the next is read. */
field feature_columns_read(feature_columns *self, size_t which, record_block *records, size_t row);

/* After the last row: fails if the name, which came from this setting, fits no column or several.
 */
bool feature_columns_check(const feature_columns *self, size_t which, const csv_record *header,
                           const setting *from, problem *why);

void feature_columns_free(feature_columns *self);

#endif
