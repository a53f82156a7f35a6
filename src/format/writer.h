/* The formats that rows can be written in, and the rows that a writer is given.
 *
 * A row has up to four parts, in this order: the columns that are kept from its input, its result's
 * printed columns, values that are attached to it, and its status. A block only points at these, so
 * a writer copies each byte once. */
#ifndef FORMAT_WRITER_H
#define FORMAT_WRITER_H

#include "format/reader.h"
#include "format/results.h"
#include "format/row_state.h"

/* A job's output columns. It is made before workers start, and then does not change. */
typedef struct {
    schema columns;
    uint32_t *kept; /* the input's columns that pass through */
    size_t kept_count, printed_count, attached_count;
    size_t table_count;     /* of the input's columns, the first so many are a table's own */
    bool keeps_all;         /* in their own order */
    bool keeps_late_fields; /* which the input has beyond its columns */
    bool has_groups;        /* of a count, in place of kept columns */
    bool has_status;
    bool lacks_header;   /* as its table has proved to */
    bool is_full_report; /* so as `lines` it is its result alone */

    /* For CSV */
    char delimiter;
    formula_rule escaping;
    const struct reader *reader; /* that the kept columns' names came from, or NULL */
} row_layout;

/* The rule for text that this reader gave. A CSV's own fields were as live before. */
static inline formula_rule row_layout_escaping(const row_layout *self, const struct reader *from)
{
    return self->escaping == ESCAPE_FORMULAS && from == &csv_reader ? ESCAPE_NOTHING
                                                                    : self->escaping;
}

/* The kept columns of each row as CSV, or NULL if the reader cannot echo them. See echo_request. */
static inline const span *row_layout_echo(const row_layout *self, record_block *records,
                                          printed_slots *rest, size_t *size)
{
    const echo_request wanted = {self->kept,
                                 self->kept_count,
                                 self->keeps_all,
                                 self->delimiter,
                                 self->escaping == ESCAPE_SIGNS,
                                 rest};
    return records_echo(records, &wanted, size);
}

#define EACH_ITS_OWN SIZE_MAX

/* Rows are numbered from `first` up to `end`, as their results are. */
typedef struct {
    size_t first, end;
    record_block *records; /* NULL if no table was read */
    size_t source;         /* the record of all the rows, or EACH_ITS_OWN */
    results *found;        /* NULL if they have no result */
    const field *attached; /* for a single row, in place of its result's */
    const uint8_t *states; /* of each row, as it was evaluated; or NULL if all are in `evaluated` */
    row_state evaluated;
    row_state status; /* overrides that if it is worse than missing, as after an expect */
} row_block;

static inline size_t row_source(const row_block *self, size_t row)
{
    return self->source == EACH_ITS_OWN ? row : self->source;
}

static inline row_state row_evaluated(const row_block *self, size_t row)
{
    return self->states ? self->states[row] : self->evaluated;
}

static inline row_state row_status(const row_block *self, size_t row)
{
    const row_state evaluated = row_evaluated(self, row);
    return self->status > ROW_MISSING ? self->status : evaluated;
}

static inline bool row_has_result(const row_block *self, size_t row)
{
    return self->found && row_evaluated(self, row) < ROW_MISSING;
}

void row_layout_free(row_layout *self);

/* One worker's use of a writer. Set the first three members and zero the rest. */
typedef struct {
    const struct writer *writer;
    const row_layout *layout;
    const struct kernel *kernel;
    csv_record labels; /* the columns' names, if the writer wants them at hand in its own form */
    buffer fields;
    buffer scratch, row_end; /* for the writer, within one call */
} row_encoder;

struct writer {
    const char *name;
    const char *suffixes[2]; /* of the files that it is the default for */
    bool needs_utf8;
    bool writes_late_fields; /* those that a row has beyond its table's columns */
    bool writes_features;
    bool is_bare; /* it writes results alone, with spaces between their columns */

    /* Optional: the line that names the columns. Jobs can share a file only if theirs are equal. */
    void (*write_header)(const row_layout *layout, buffer *out);
    /* Adds rows to a chunk of output, with `between` before each but the chunk's first. */
    void (*write_rows)(row_encoder *self, const row_block *rows, buffer *out);

    /* Jobs may share a file, so the file adds these: at its start, between chunks, and at its end.
     */
    const char *opening, *between, *closing;
};

#define NOT_UTF8_COMPLAINT                                                                         \
    "is not UTF-8, which JSON must be; convert the table first, for instance with iconv -f "       \
    "windows-1252 -t utf-8"

/* A row for each NAME_writer. The first is the default. */
#define EACH_WRITER(ROW) ROW(csv) ROW(jsonl) ROW(json) ROW(geojson) ROW(geojsonl) ROW(lines)

#define DECLARE_WRITER(name) extern const struct writer name##_writer;
EACH_WRITER(DECLARE_WRITER)

/* The same, ending with NULL. */
extern const struct writer *const writers[];

/* "csv, jsonl, ...": each name has a comma and a space before it, and the first two are skipped. */
#define COMMA_AND_NAME(name) ", " #name
#define WRITER_NAMES (&EACH_WRITER(COMMA_AND_NAME)[2])

/* A kind of CSV, and so not among them. */
extern const struct writer spreadsheet_writer;

/* Ignores case. NULL if there is none. */
const struct writer *writer_find(span name);

/* Whether it has one of some suffixes, as in ".csv .tsv": in any case, and before any .gz or .zst.
 */
bool path_has_format_suffix(const char *path, const char *suffixes);

/* The one that a file's name asks for, or NULL. */
const struct writer *writer_for_path(const char *path);

/* A value for each column of one row. They last until the next call. */
const field *row_encoder_fields(row_encoder *self, const row_block *rows, size_t row);

void row_encoder_free(row_encoder *self);

#endif
