/* Opens one of a job's tables: its reader, its columns, and the keys that they give. */
#ifndef TABLE_OPEN_H
#define TABLE_OPEN_H

#include "table/table.h"

/* Opens the next input, and leaves its stream at the first row. Warnings go to `to`, which may be
 * NULL. Close it even if this fails. */
bool table_open(table_input *input, const observer *to, problem *why);

void table_close(table_input *input);

/* After the last row of the last table. Fails if the job names a key of JSON that no row had. */
bool table_check_named_keys(const table_input *input, problem *why);

/* Frees what lasts from one table to the next. */
void table_forget_json(table_input *input);

#endif
