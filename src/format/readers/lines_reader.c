/* Plain lines as a table's reader: one column, no header and no quoting. */
#include "format/readers/text_lines.h"

typedef struct {
    span lines[BATCH_ROWS];
    uint64_t numbers[BATCH_ROWS];
} line_splitter;

static bool cut(table_source *from, input_chunk *chunk, problem *why)
{
    if (!csv_stream_next_chunk(&from->stream, NO_DELIMITER, from->has_only_keys, &chunk->text, why))
        return false;
    chunk->trailing_blanks = from->stream.source.at_end
                                 ? csv_size_before_blanks(buffer_span(&chunk->text), NO_DELIMITER)
                                 : SIZE_MAX;
    return true;
}

/* As in CSV, a blank line between rows is a missing row if its place is all that it has. */
static bool is_dropped(const record_block *rows, span line)
{
    const size_t offset = (size_t)(line.data - rows->chunk->text.data);
    return (!rows->source->has_only_keys || offset >= rows->chunk->trailing_blanks) &&
           span_trim(line).size == 0;
}

static void split(record_block *rows, span text)
{
    line_splitter *self = rows->splitter;
    const char *at = text.data, *const end = at + text.size;
    for (span line;
         at < end && rows->count < BATCH_ROWS && take_line(rows, span_between(at, end), &line);
         rows->lines++) {
        if (is_dropped(rows, line)) {
            rows->blank++;
        } else {
            self->numbers[rows->count] = rows->lines;
            self->lines[rows->count++] = line;
        }
        at = after_line_end(line.data + line.size);
    }
    rows->text = span_between(text.data, at);
}

static void free_splitter(void *splitter)
{
    (void)splitter;
}

static span row_text(const record_block *rows, size_t row)
{
    const line_splitter *self = rows->splitter;
    return self->lines[row];
}

static uint64_t row_line(const record_block *rows, size_t row)
{
    const line_splitter *self = rows->splitter;
    return self->numbers[row];
}

static void read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    (void)column, (void)is_free_text;
    const line_splitter *self = rows->splitter;
    memcpy(values, self->lines, rows->count * sizeof *values);
}

static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    (void)columns;
    for (size_t i = 0; i < count; i++)
        values[i] = (field){row_text(rows, row), FIELD_TEXT};
}

const struct reader lines_reader = {
    .name = "lines",
    .cut = cut,
    .splitter_size = sizeof(line_splitter),
    .split = split,
    .free_splitter = free_splitter,
    .read_column = read_column,
    .read_row = read_row,
    .row_text = row_text,
    .row_line = row_line,
};
