/* Finds where a CSV table's rows start, and its delimiter, header and width. */
#ifndef FORMAT_CSV_HEAD_H
#define FORMAT_CSV_HEAD_H

#include "format/reader.h"

/* The delimiters that are tried, in order of preference. */
#define CSV_DELIMITERS ",;\t| "

/* How the job would read a table under some names, or with no header. */
typedef struct {
    size_t id;          /* the judge's own, and the same where the same columns are read */
    size_t least_width; /* that holds the columns it reads */
    size_t known_names; /* how many names mean something to the job */
    size_t read_names;  /* how many of those it reads */
    bool reads_values;  /* false if the job's own keys give it all that it needs */
    bool reads_first;   /* the first column is among those that it reads */
    bool is_assumed;    /* with no header: the job gives no position, so a tile must come first */
} csv_binding;

/* What a row has in the columns that are read. */
typedef enum {
    CSV_ROW_GOOD,
    CSV_ROW_MISSING, /* such as NA */
    CSV_ROW_EMPTY,
    CSV_ROW_BAD_NUMBER, /* bad, with a number in one of them */
    CSV_ROW_BAD,
} csv_row_kind;

/* All that the search asks of the rest of the program. */
typedef struct csv_judge {
    const table_settings *settings;
    void *context;
    /* Whether the names have the columns that the job needs. NULL stands for no header.
     * `known_names` is set either way. */
    bool (*bind)(void *context, const csv_record *names, csv_binding *found);
    csv_row_kind (*judge)(void *context, size_t binding_id, const csv_record *row);
} csv_judge;

/* The reader's `open`. It also sets the source's delimiter and column count. If no line has the
 * job's columns, the names are those of the line that was likeliest meant as the header. */
bool csv_open(table_source *from, table_schema *head, problem *why);

/* With no header, a good first row sets the width, and the first rows must bear it out. They are
 * counted as they are cut, so that a pipe's rows are not held up. This is the source's `cutter`. */
enum { CSV_WIDTH_ROWS = 20 };
typedef struct {
    uint64_t line; /* of the row that set the width */
    size_t rows, misfits;
    size_t misfit_widths[CSV_WIDTH_ROWS];
} csv_width_check;

#endif
