/* The columns that a table job writes. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "table/worker.h"

/* The names of a table's own columns. One with no header is named after its keys, and otherwise by
 * position. */
void table_name_columns(const table_input *input, csv_record *names);

/* Only with `keeps_input` do any of the table's own columns pass through. Free the layout even if
 * this fails. */
bool table_layout_make(row_layout *self, const table_input *input, bool keeps_input, problem *why);

#endif
