/* Which of a region's features `where` picks: those that have, for every name, one of its values.
 */
#ifndef TABLE_REGION_FEATURE_CHOICE_H
#define TABLE_REGION_FEATURE_CHOICE_H

#include "output/observer.h"
#include "table/region/feature_columns.h"

/* A zeroed one picks them all. */
typedef struct {
    const setting *where;
    feature_columns columns; /* one for each pair of a name and a value */
    struct wanted_value *values;
    uint64_t taken;
} feature_choice;

/* `where` may be NULL. */
void feature_choice_begin(feature_choice *self, const setting *where, const csv_record *header);
bool feature_choice_takes(feature_choice *self, record_block *records, size_t row);

/* After the last row: fails if none was picked, and warns of each value that no row has. */
bool feature_choice_check(const feature_choice *self, const csv_record *header, const observer *to,
                          problem *why);

void feature_choice_free(feature_choice *self);

#endif
