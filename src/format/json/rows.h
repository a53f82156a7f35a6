/* Cuts a JSON table into chunks, and splits those into rows with a value a column. */
#ifndef FORMAT_JSON_ROWS_H
#define FORMAT_JSON_ROWS_H

#include "format/json/framer.h"
#include "format/name_index.h"
#include "format/reader.h"

#include <stdatomic.h>

enum { TILE_ARRAY_SIZE = 3 };

typedef enum { LATE_KEY_PASSES, LATE_KEY_FAILS_ROW, LATE_KEY_FAILS_TABLE } late_key_effect;

/* The keys that have columns, and what becomes of the others, which are "late". One of these may
 * serve several tables, since a key can be anywhere in its object or absent. */
typedef struct {
    name_index keys;

    /* Columns that no row is known to have. Any worker may note that one has come. */
    size_t first_awaited, awaited_count;
    atomic_bool *has_come;

    bool refuses_late_keys; /* as they would be lost */
    bool gives_wkt;         /* for a feature's geometry, from read_row */
    /* Optional. It is asked of each late key that is not null, and says why if it is a fault. */
    late_key_effect (*judge_late_key)(const void *context, const late_field *late, phrase *fault);
    const void *context;
} json_columns;

/* A table_source's `cutter`. */
typedef struct {
    /* Fixed before workers start. */
    const json_columns *columns;
    row_form form;
    bool has_lines; /* it starts as JSON Lines, so workers find the records, and not the framer */
    bool uses_flat_scanner;

    /* It belongs to `cut`. A worker reads its `fault` only after it has stopped for good. */
    json_framer framer;

} json_table;

/* A record_block's `splitter`. The row that is being read is number `count` of the block. */
typedef struct {
    size_t most_rows;
    field *values; /* row by row; the text of one that is absent is NULL */
    span texts[BATCH_ROWS];
    span properties_texts[BATCH_ROWS]; /* within each feature's text; NULL for a row that is none */
    buffer late_fields;
    size_t late_ends[BATCH_ROWS]; /* in bytes */
    /* Values that are not the input's own text. It has room for all of the block's, so that it
     * never moves. */
    buffer rewritten;
    size_t text_size;

    size_t next_mark;
    json_members members, properties;
    struct member_guess *guesses; /* the flat scanner's */
    buffer scratch;
} json_rows;

/* The members of a `struct reader`. */
bool json_rows_cut(table_source *from, input_chunk *chunk, problem *why);
void json_rows_split(record_block *rows, span text);
void json_rows_free(void *splitter);
void json_rows_read_column(record_block *rows, size_t column, bool is_free_text, span *values);
void json_rows_read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                        field *values);
bool json_rows_read_fields(record_block *rows, size_t column, field *values);
size_t json_rows_read_late_fields(record_block *rows, size_t row, const late_field **values);
bool json_rows_read_feature(record_block *rows, size_t row, span *before, span *after);
span json_rows_text(const record_block *rows, size_t row);
uint64_t json_rows_line(const record_block *rows, size_t row);

#endif
