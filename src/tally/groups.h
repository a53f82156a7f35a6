/* The groups of a count. Each is a value of one column, within a group of the columns before it. */
#ifndef TALLY_GROUPS_H
#define TALLY_GROUPS_H

#include "tally/tally.h"

typedef struct group group;
typedef struct group_set group_set;

group_set *group_set_new(size_t column_count, unsigned workers);

/* On that worker's thread: tally_add, for rows that have a value in each of these columns. */
void group_set_add(group_set *self, tally *into, unsigned worker, const group_values *columns,
                   const cell_columns *cells, const measure_values *measures, size_t first,
                   size_t end);

/* One group's entries, in the order of their cells. */
typedef struct {
    const group *values;
    tally_entry *entries;
    size_t count;
} group_cells;

/* Moves a finished tally's entries here, and frees it. Gives the groups in the order of their text,
 * and returns how many there are. */
size_t group_set_finish(group_set *self, tally *from, const aggregate_set *aggregates,
                        const group_cells **sorted);

/* Fills a padded value for each column. */
void group_read_values(const group *self, size_t column_count, field *values);

void group_set_free(group_set *self);

#endif
