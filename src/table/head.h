/* The start of a table: its delimiter, any title lines, and its header. */
#ifndef TABLE_HEAD_H
#define TABLE_HEAD_H

#include "batch/batch.h"
#include "format/reader.h"
#include "table/binding.h"

typedef struct {
    char delimiter;
    bool lacks_header;
    csv_record names; /* empty if it lacks a header */
    size_t column_count;
    bool has_no_rows; /* to count the columns of a table with no header by */
    binding binding;
    location where; /* of the header */
    uint64_t title_lines, first_row_line;
} table_head;

/* Calls the reader's `open`, and judges lines for it as the step would read them. */
bool table_head_open(table_source *from, const struct step *step, table_schema *found,
                     problem *why);

/* For a table with no header. Warnings go to `to`, which may be NULL. */
bool table_head_bind_rows(table_head *self, const struct step *step, const observer *to,
                          problem *why);

/* Writes into a copy of a step what its first table has shown: whether there is a header, and how
 * many columns there are without one. Its other tables are then held to that. */
void table_head_fix_settings(const table_head *first, struct step *step);

/* Looks at the bad and missing rows of an evaluated batch. One that is another header ends the
 * table: the batch is cut short before it, and the records get the failure. */
void table_head_check_rows(const table_head *self, const struct step *step, record_block *records,
                           batch *rows);

#endif
