/* The start of a table: its delimiter, any title lines, and its header. */
#ifndef TABLE_HEAD_H
#define TABLE_HEAD_H

#include "table/binding.h"

typedef struct {
    char delimiter;
    bool lacks_header, is_comment_above_words;
    csv_record names; /* empty if it lacks a header */
    size_t column_count;
    bool has_no_rows; /* so a later table decides the columns */
    binding binding;
    location where; /* of the header */
    uint64_t title_lines, first_row_line;
} table_head;

/* Does nothing to a source that has no reader. */
void table_source_close(table_source *from);
void table_schema_free(table_schema *found);

/* Sets the reader that the job names, or else the one that the content shows. It takes nothing from
 * the stream. */
bool table_choose_reader(table_source *from, const struct step *step, problem *why);

/* Calls the reader's `open`, and judges lines for it as the step would read them. */
bool table_head_open(table_source *from, const struct step *step, table_schema *found,
                     problem *why);

/* Gives the head these names and any that the form of its rows adds, and binds them. */
bool table_head_bind(table_head *head, const struct step *step, const table_schema *found,
                     const csv_record *names, problem *why);

/* The name of the column for a feature's geometry. */
span geometry_column_name(const csv_record *properties);

/* For a table with no header. Warnings go to `to`, which may be NULL. */
bool table_head_bind_rows(table_head *self, const struct step *step, const observer *to,
                          problem *why);

/* Writes into a copy of a step what its first table has shown: whether there is a header, and how
 * many columns there are without one. Its other tables are then held to that. */
void table_head_fix_settings(const table_head *first, struct step *step);

#endif
