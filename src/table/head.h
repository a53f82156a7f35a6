/* The start of a table: its delimiter, any title lines, and its header. */
#ifndef TABLE_HEAD_H
#define TABLE_HEAD_H

#include "format/csv_stream.h"
#include "table/binding.h"

typedef struct {
    char delimiter;
    csv_record names; /* with no header, the first row that is not blank */
    size_t column_count;
    bool has_no_rows; /* to count the columns of a table with no header by */
    binding binding;
    location where; /* of the header */
    uint64_t title_lines, first_row_line;
} table_head;

/* Leaves the stream at the first row. Warnings go to `to`, which may be NULL. */
bool table_head_read(table_head *self, const struct job *job, csv_stream *stream,
                     const observer *to, problem *why);

#endif
