/* The start of a table in JSON: whether it is one, which reader it needs, and its columns. */
#ifndef FORMAT_JSON_TABLE_H
#define FORMAT_JSON_TABLE_H

#include "format/json/rows.h"

extern const char job_file_complaint[];

/* Sets the source's reader if its content is JSON, and otherwise leaves it. It takes nothing from
 * the stream. It fails for a job file. */
bool json_table_recognise(table_source *from, problem *why);

static inline bool table_is_json(const table_source *from)
{
    return from->reader->cut == json_rows_cut;
}

/* Whether the first line, which is JSON, may be the title of CSV: the next two are not JSON. This
 * waits for them, so ask only if that line is no row. */
bool json_table_is_title(table_source *from);

/* After `open`, which gives the first good record's keys, and before any row is read. The columns
 * outlast the table. */
void json_table_set_columns(table_source *from, const json_columns *columns);

/* After `open`: reads the whole table, and adds to `all` the keys that it lacks. Faults in the text
 * are left for the reading of its rows to report. */
bool json_table_add_keys(table_source *from, unsigned threads, name_index *all, problem *why);

#endif
