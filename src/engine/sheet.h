/* A sheet is a table whose rows are queries, each with its own operation. Its blocks are turned
 * into lists, and from there on they are dealt out and reported as a job file's are. */
#ifndef ENGINE_SHEET_H
#define ENGINE_SHEET_H

#include "jobfile/list_reader.h"
#include "table/table.h"

/* It is made before workers start, and then does not change. */
typedef struct {
    struct sheet_column {
        key key; /* NO_KEY for a bbox, which comes last */
        uint32_t column;
    } bound[KEY_COUNT + 1];
    size_t count;
    binding binding;     /* the same, by key */
    key_set lacking;     /* keys with no column that count as empty in every row */
    uint32_t old_status; /* the column of an earlier run's status, or NO_COLUMN */
    const row_layout *layout;
    bool needs_utf8, may_lose_zeros;
    bool is_doubtful[UINT8_MAX + 1]; /* a missing value may start with this byte */
} sheet;

/* It belongs to one worker. A zeroed one is ready. */
typedef struct {
    query_list list;
    query_block block;
    buffer fields, to_lists, axes_lists;
} sheet_reader;

/* Whether a file is a sheet by its name, or by its first line if it is a regular file. */
bool file_is_sheet(const char *path);

/* Finds the keys' columns. Fills the layout, and an array with a report_column for each of its
 * attached columns. */
bool sheet_bind(sheet *self, const table_input *input, const struct job *job, row_layout *layout,
                buffer *report_columns, problem *why);

/* A query for each of the block's rows. They last until the next call. */
const query_block *sheet_read(const sheet *self, sheet_reader *reader, record_block *records);

/* Adds those of the last block's quadkeys that have no depth to show whether they lost zeros. */
void sheet_add_quadkeys(const sheet *self, const sheet_reader *reader, const struct kernel *kernel,
                        quadkey_summary *summary);

/* For a row that cannot be asked. If it is another header, the records get a failure. */
bool sheet_refuse_second_header(const sheet *self, record_block *records, size_t row);

/* Returns how many of the block's rows may be answered. A status that no run writes shows that the
 * columns to be replaced are the sheet's own, and there the records get a failure. */
size_t sheet_check_old_statuses(const sheet *self, record_block *records);

void sheet_reader_free(sheet_reader *self);

#endif
