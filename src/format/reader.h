/* The formats that a table can be read from.
 *
 * `open` names a table's columns. Rows are then read in two steps. `cut` runs on one thread at a
 * time, and only finds where a chunk of whole records ends. `split` then runs on each worker, and
 * turns its chunk into blocks of rows. Values are fetched from a block on demand, as most columns
 * of a wide table are never looked at.
 */
#ifndef FORMAT_READER_H
#define FORMAT_READER_H

#include "format/csv/stream.h"
#include "format/schema.h"
#include "kernel/kernel.h"

/* How a table is read. */
typedef struct {
    const struct reader *reader; /* NULL to choose by content */
    bool header;
    bool may_lack_header; /* nothing says that it has one, so a first line may prove to be a row */
    uint64_t header_line; /* 0 to find it */
    size_t width;         /* 0 to count the columns */
    char delimiter;       /* 0 to detect it */
} table_settings;

/* One table that is being read. While workers run, `stream` and `cutter` belong to `cut`, and the
 * rest does not change. */
typedef struct {
    const struct reader *reader;
    csv_stream stream;
    void *cutter; /* the reader's own, which `close` frees; `split` may read what is fixed in it */
    const struct csv_judge *judge; /* lent to `open`, if the format has to search for its header */

    const struct kernel *kernel;
    char delimiter;
    size_t column_count;
    size_t hidden_count; /* of the last columns, which can be bound but are not written */
    bool has_only_keys;  /* so a row's place is all that identifies it */
    /* Its rows are features that are to be written whole. So all their properties are late fields,
     * also those that have a column. */
    bool keeps_features;
} table_source;

/* What a table's rows are. For all but the first, that says where their place is. */
typedef enum {
    ROWS_NAMED,
    ROWS_LINES,
    ROWS_WKT,
    ROWS_TILES,    /* [x, y, z] */
    ROWS_FEATURES, /* whose geometry is one more column, after those that are named */
} row_form;

/* What a table's start shows. The caller frees the names and the row. */
typedef struct {
    csv_record names, first_row;
    row_form form;
    uint64_t line; /* of the row that gave the names, or else of the first row */
    uint64_t taken_lines, title_lines; /* that `open` took, and how many of them were titles */
    bool has_no_rows, lacks_header;
    bool is_comment_above_words; /* the header is a comment, and the line below has no number */
    bool starts_with_area;       /* its first feature has a geometry, and that is no point */
    phrase advice;               /* to add, should its columns not bind; or empty */
} table_schema;

typedef struct {
    buffer text;
    size_t trailing_blanks; /* where the table's last blank rows start, or SIZE_MAX */
    buffer marks;           /* what else `cut` has found out, in the reader's own form */
    /* For a reader whose rows are not text: what holds them, and how to free that. */
    void *own;
    void (*free_own)(void *own);
    bool has_own_rows;
} input_chunk;

/* A row that could not be read as it stands. It is still a row, with what values it has. */
typedef struct {
    size_t row;
    extent message;
} record_fault;

/* Up to BATCH_ROWS rows of a chunk. It belongs to one worker. */
typedef struct {
    const struct reader *reader; /* that gives its columns */
    const table_source *source;  /* of its rows, or NULL if they are a fold's results */
    const input_chunk *chunk;
    bool explains;  /* whether anyone will read the faults' messages */
    void *splitter; /* the reader's own, zeroed at first */

    size_t taken;        /* of the chunk, up to the block's end */
    uint64_t first_line; /* from the chunk's start */

    /* Set by `split` */
    span text; /* all that it has taken, from the start of what it was given */
    size_t count;
    uint64_t lines;
    bool has_late_fields;      /* in any row */
    uint64_t blank;            /* records that it dropped */
    buffer faults, fault_text; /* in the order of their rows */
    problem failure;           /* ends the table after these rows; its line counts from 0 */
} record_block;

/* A value whose name is not among the table's columns. */
typedef struct {
    span name;
    field value;
} late_field;

/* The columns of each row that are to be written as CSV. */
typedef struct {
    const uint32_t *columns;
    size_t count;
    bool is_whole_row;
    char delimiter;
    bool escape_formulas;
    /* Unless this is NULL, the last columns may be left in a step's slots, to spare a copy. The
     * reader then sets it to those. */
    printed_slots *rest;
} echo_request;

struct reader {
    const char *name;

    /* Fills a zeroed schema, and takes no row from the stream. It may hand the source to another
     * reader of its family. Call `close` even after a failure. */
    bool (*open)(table_source *from, table_schema *found, problem *why);
    /* Fills the chunk with whole records, or leaves it empty at the end. */
    bool (*cut)(table_source *from, input_chunk *chunk, problem *why);
    void (*close)(table_source *from); /* optional */

    /* Takes some of the text, or sets the block's failure. The text has a terminator. */
    size_t splitter_size;
    void (*split)(record_block *rows, span text);
    void (*free_splitter)(void *splitter); /* optional */
    /* In place of `split`, if the chunk has its own rows. It moves `taken` on. False at their end.
     */
    bool (*take_own_rows)(record_block *rows);

    /* What these give is valid until the next `split`, but for read_row's, which lasts until its
     * own next call. */

    /* One column of every row, padded, and empty for a null or a row with a fault. Unless it
     * `is_free_text`, it holds numbers or keys, so escapes that none can have may be left in. */
    void (*read_column)(record_block *rows, size_t column, bool is_free_text, span *values);
    void (*read_row)(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values);
    /* Optional, and the fast twin of read_row for the JSON writers: one column of every row of a
     * block that has no faults, padded. It may decline, with false. */
    bool (*read_fields)(record_block *rows, size_t column, field *values);
    /* Optional: the row's values beyond the table's columns. Returns how many. */
    size_t (*read_late_fields)(record_block *rows, size_t row, const late_field **values);
    /* For a source that `keeps_features`: the row's JSON before and after the value of its
     * properties. They last until the next call, or read_row's. False if the row is no feature. */
    bool (*read_feature)(record_block *rows, size_t row, span *before, span *after);
    span (*row_text)(const record_block *rows, size_t row);
    uint64_t (*row_line)(const record_block *rows, size_t row); /* from 0 at the block's start */
    /* Optional, for rows whose values may stand on lines of their own. */
    uint64_t (*value_line)(const record_block *rows, size_t row, size_t column);

    /* Optional, and the fast twin of read_row for the CSV writer: every row's kept columns, one or
     * more, as padded CSV. Together they are no larger than *size. It may decline, with NULL. */
    const span *(*echo_csv)(record_block *rows, const echo_request *wanted, size_t *size);
};

extern const struct reader csv_reader, jsonl_reader, json_reader, geojson_reader, lines_reader;

/* Ignores case. NULL if there is none. */
const struct reader *reader_find(span name);

/* "csv, jsonl, ..." */
phrase reader_names(void);

void input_chunk_free(input_chunk *self);

/* Gives a row a fault. As with REFUSE_ROW, the message is only put together if it will be read. */
#define FAULT_RECORD(rows, row, ...)                                                               \
    (records_add_fault(rows, row) ? records_explain(rows, __VA_ARGS__) : (void)0)

bool records_add_fault(record_block *self, size_t row);
void records_explain(record_block *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline const record_fault *records_faults(const record_block *self, size_t *count)
{
    *count = self->faults.size / sizeof(record_fault);
    return (const void *)self->faults.data;
}

/* Starts on a chunk that has been cut. */
void records_begin(record_block *self, const table_source *from, input_chunk *chunk);

/* Replaces the block with the chunk's next rows. False at its end. */
bool records_next(record_block *self);

static inline const span *records_echo(record_block *self, const echo_request *wanted, size_t *size)
{
    return self->reader->echo_csv ? self->reader->echo_csv(self, wanted, size) : NULL;
}

/* The row's values beyond its table's columns, and how many there are. */
static inline size_t records_late_fields(record_block *self, size_t row, const late_field **values)
{
    return self->reader->read_late_fields ? self->reader->read_late_fields(self, row, values) : 0;
}

/* Frees what it holds, and leaves it ready for another table. */
void records_free(record_block *self);

#endif
