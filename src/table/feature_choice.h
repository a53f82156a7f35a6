/* Which of a region's features `where` picks: those that have, for every name, one of its values.
 */
#ifndef TABLE_FEATURE_CHOICE_H
#define TABLE_FEATURE_CHOICE_H

#include "table/feature_columns.h"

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

/* After the last row: fails if no row has one of the values, or none was picked. */
bool feature_choice_check(const feature_choice *self, const csv_record *header, problem *why);

void feature_choice_free(feature_choice *self);

#endif
