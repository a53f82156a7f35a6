/* Which keys of a job's JSON tables get columns. */
#ifndef TABLE_JSON_COLUMNS_H
#define TABLE_JSON_COLUMNS_H

#include "format/json/table.h"
#include "table/table.h"

/* Gives the open table its columns, and binds them. The first table with rows decides them. */
bool table_bind_json(table_input *input, const table_schema *found, problem *why);

/* Whether the open table starts with a line of JSON that is no row, but the title of a CSV table.
 * `is_open` is what its reader's `open` returned. */
bool table_is_title_of_csv(table_input *input, const table_schema *found, bool is_open);

/* After the last row of the last table. Fails if the job names a key of JSON that no row had. */
bool table_check_named_keys(const table_input *input, problem *why);

/* Frees what lasts from one table to the next. */
void table_forget_json(table_input *input);

#endif
