/* The formats that rows can be written in. */
#ifndef FORMAT_WRITER_H
#define FORMAT_WRITER_H

#include "format/row_block.h"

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
