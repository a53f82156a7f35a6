/* What the readers of JSON share: a table's state, and a block of rows with a value a column. */
#ifndef FORMAT_READERS_JSON_ROWS_H
#define FORMAT_READERS_JSON_ROWS_H

#include "format/json/columns.h"
#include "format/json/framer.h"
#include "format/json_members.h"
#include "format/reader.h"

/* A table_source's `cutter`. */
typedef struct {
    /* Fixed before workers start. */
    json_columns columns; /* without the hidden ones */
    bool has_tile_arrays; /* rows are [x, y, z], not objects */
    bool has_feature_id;  /* as the first hidden column */
    bool uses_flat_scanner;

    /* Belongs to `cut`. A worker reads its `fault` only after it has stopped for good. */
    json_framer framer;
} json_table;

typedef struct member_guess member_guess;

/* A record_block's `splitter`. The row that is being read is number `count` of the block. */
typedef struct {
    size_t most_rows;
    field *values; /* row by row; the text of one that is absent is NULL */
    span texts[BATCH_ROWS];
    buffer late_fields;
    size_t late_ends[BATCH_ROWS]; /* in bytes */
    /* Values that are not the input's own text. It has room for all of the block's, so that it
     * never moves. */
    buffer rewritten;
    size_t text_size;

    size_t next_mark;
    json_members members, properties;
    member_guess *guesses; /* the flat scanner's */
    buffer scratch;
} json_rows;

static inline const json_table *json_table_of(const record_block *rows)
{
    return rows->source->cutter;
}

/* For `split` */

/* Reads a record into the row, which starts empty. If it is well formed but no row, the row gets a
 * fault. The caller deals with a fault in the outcome. */
typedef json_outcome record_parser(record_block *rows, span record);

void json_rows_begin_block(record_block *rows, span text);

/* Empties the row, and returns its values. */
static inline field *json_rows_clear_row(record_block *rows)
{
    json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count;
    field *values = self->values + rows->count * width;
    for (size_t column = 0; column < width; column++)
        values[column].text.data = NULL;
    self->late_fields.size = rows->count > 0 ? self->late_ends[rows->count - 1] : 0;
    return values;
}

static inline void json_rows_end_row(record_block *rows, span record)
{
    json_rows *self = rows->splitter;
    self->texts[rows->count] = record;
    rows->has_late_fields = self->late_fields.size > 0;
    self->late_ends[rows->count++] = self->late_fields.size;
}

/* A member's value, as it lasts for the block. */
field json_rows_keep_value(record_block *rows, const json_member *member);

/* Puts an object's members in the row. Returns one whose key is repeated, or NULL. */
const span *json_rows_put_members(record_block *rows, const json_members *members);

/* One of the row's late keys that is there twice, or NULL. */
const span *json_rows_find_repeated_late_key(record_block *rows);

void json_rows_refuse_repeated_key(record_block *rows, span name);

/* Adds the record as a row, or sets the block's failure and returns false. */
bool json_rows_add(record_block *rows, span record, json_mark_kind kind, record_parser *parse);

/* For a reader's table */

void json_rows_free(void *splitter);
void json_rows_read_column(record_block *rows, size_t column, bool is_free_text, span *values);
void json_rows_read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                        field *values);
size_t json_rows_read_late_fields(record_block *rows, size_t row, const late_field **values);
bool json_rows_has_field(const record_block *rows, size_t row, size_t column);
span json_rows_text(const record_block *rows, size_t row);
uint64_t json_rows_line(const record_block *rows, size_t row);
void json_table_close(table_source *from);

#define JSON_READER_MEMBERS                                                                        \
    .close = json_table_close, .splitter_size = sizeof(json_rows),                                 \
    .free_splitter = json_rows_free, .read_column = json_rows_read_column,                         \
    .read_row = json_rows_read_row, .read_late_fields = json_rows_read_late_fields,                \
    .has_field = json_rows_has_field, .row_text = json_rows_text, .row_line = json_rows_line

#endif
