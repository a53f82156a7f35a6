/* The start of a table in JSON: whether it is one, which reader it needs, and its columns. */
#ifndef FORMAT_READERS_JSON_TABLE_H
#define FORMAT_READERS_JSON_TABLE_H

#include "format/reader.h"

extern const char job_file_complaint[];

typedef struct {
    /* The first good record's keys; or x, y and z. For GeoJSON, hidden columns follow: `id` if the
     * feature has one and no such property, and then `shape`. The caller frees them. */
    csv_record names;
    uint64_t line; /* of that record */
    bool has_no_rows, has_tile_arrays;
    phrase advice; /* what the file may be, should its columns not bind; or empty */
} json_head;

/* Sets the source's reader if its content is JSON, and otherwise leaves it. It takes nothing from
 * the stream. It fails for a job file. */
bool json_table_recognise(table_source *from, problem *why);

/* Looks ahead for the names, so the first row is still to come and the stream is at line 1. The
 * source's reader is one of the three; jsonl and json give way to each other as the text needs.
 * Call the reader's `close` even after a failure. */
bool json_table_open(table_source *from, json_head *head, problem *why);

/* Replaces the columns, before any row is read. A key may be in any order or absent, so the names
 * can be another file's, or have more added. They differ, and the last `hidden_count` are hidden.
 */
void json_table_set_columns(table_source *from, const csv_record *names, size_t hidden_count);

#endif
