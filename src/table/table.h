/* The tables that a step reads, opened one after another. The later ones must be like the first. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "job/job.h"
#include "output/files.h"
#include "output/observer.h"
#include "table/head.h"

/* While workers run, only what a reader's `cut` owns changes. */
typedef struct {
    /* Whoever reads sets these, and zeroes the rest. */
    struct step step; /* a copy, since the first table decides what the step has left open */
    const plan_extras *extras;
    const setting *inputs;
    const struct job *job; /* which writes the rows; NULL for a region */
    const run_options *options;
    const run_files *files;

    /* The table that is open */
    table_source source;
    table_head head;
    struct plan plan;

    size_t opened;
    table_head first;                          /* of the first table with rows */
    struct first_json_table *first_json_table; /* see json_columns.c */
    uint64_t title_lines, blank_lines;         /* that were passed over before any row */
} table_input;

/* Where one of the inputs can be read. */
static inline const char *table_path(const table_input *self, size_t nth)
{
    return files_readable_path(self->files, self->inputs->items[nth].data);
}

/* Closes the table that is open, and leaves the next at its first row. False after the last, or if
 * it sets `why`. */
bool table_open_next(table_input *self, problem *why);

/* A table with no header is named after its keys, and otherwise by position. */
void table_name_columns(const table_input *self, schema *names);

/* batch_evaluate, for a batch that was filled from the open table. A row that puts the whole table
 * in doubt ends it: the batch is cut short before that row, and the records get the failure. */
void table_evaluate(const table_input *self, record_block *records, batch *rows);

/* Refuses what shows only after the last row of the last table. `has_both_marks` says that there
 * was a decimal comma, and also a whole number like 1.000. */
bool table_check_end(const table_input *self, const quadkey_summary *quadkeys, bool has_both_marks,
                     problem *why);

/* Of all the files, or 0 if that is not known. */
uint64_t table_total_size(const table_input *self);

void table_input_free(table_input *self);

#endif
