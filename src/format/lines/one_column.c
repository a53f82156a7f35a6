#include "format/lines/one_column.h"

void one_column_free(void *splitter)
{
    (void)splitter;
}

span one_column_row_text(const record_block *rows, size_t row)
{
    const one_column_splitter *self = rows->splitter;
    return self->texts[row];
}

uint64_t one_column_row_line(const record_block *rows, size_t row)
{
    const one_column_splitter *self = rows->splitter;
    return self->lines[row];
}

void one_column_read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    (void)column, (void)is_free_text;
    const one_column_splitter *self = rows->splitter;
    memcpy(values, self->texts, rows->count * sizeof *values);
}

void one_column_read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                         field *values)
{
    (void)columns;
    for (size_t i = 0; i < count; i++)
        values[i] = (field){one_column_row_text(rows, row), FIELD_TEXT};
}
