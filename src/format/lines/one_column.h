/* What the readers of tables with one column share. A row is its text, and nothing else. */
#ifndef FORMAT_LINES_ONE_COLUMN_H
#define FORMAT_LINES_ONE_COLUMN_H

#include "format/reader.h"

typedef struct {
    span texts[BATCH_ROWS];
    uint64_t lines[BATCH_ROWS];
} one_column_splitter;

/* Adds a row that starts on the block's present line. */
static inline void one_column_add(record_block *rows, span text)
{
    one_column_splitter *self = rows->splitter;
    self->lines[rows->count] = rows->lines;
    self->texts[rows->count++] = text;
}

void one_column_free(void *splitter);
void one_column_read_column(record_block *rows, size_t column, bool is_free_text, span *values);
void one_column_read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                         field *values);
span one_column_row_text(const record_block *rows, size_t row);
uint64_t one_column_row_line(const record_block *rows, size_t row);

/* The members of a `struct reader` but for its name, `cut` and `split`. */
#define ONE_COLUMN_MEMBERS                                                                         \
    .splitter_size = sizeof(one_column_splitter), .free_splitter = one_column_free,                \
    .read_column = one_column_read_column, .read_row = one_column_read_row,                        \
    .row_text = one_column_row_text, .row_line = one_column_row_line

#endif
