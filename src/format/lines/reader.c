/* Plain lines as a table's reader: one column, no header and no quoting. */
#include "format/reader.h"
#include "format/lines/one_column.h"

/* For the readers whose records are lines. A chunk ends with a line end, unless its line is too
 * long. */

/* Finds the line that starts the text, which has a terminator, or sets the block's failure. */
static inline bool take_line(record_block *rows, span text, span *line)
{
    *line = (span){text.data, strcspn(text.data, "\r\n")};
    while (line->size < text.size && text.data[line->size] == '\0')
        line->size += 1 + strcspn(text.data + line->size + 1, "\r\n");
    return line->size < text.size ||
           fail(&rows->failure, ((location){NULL, rows->lines}),
                "the line is longer than 16 MiB; check that the file has a row on each line");
}

static inline const char *after_line_end(const char *end)
{
    return end + 1 + (end[0] == '\r' && end[1] == '\n');
}

static bool open_lines(table_source *from, table_schema *found, problem *why)
{
    (void)from, (void)why;
    *found = (table_schema){.form = ROWS_LINES, .line = 1};
    csv_record_add(&found->names, SPAN("line"));
    return true;
}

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
    const char *at = text.data, *const end = at + text.size;
    for (span line;
         at < end && rows->count < BATCH_ROWS && take_line(rows, span_between(at, end), &line);
         rows->lines++) {
        if (is_dropped(rows, line))
            rows->blank++;
        else
            one_column_add(rows, line);
        at = after_line_end(line.data + line.size);
    }
    rows->text = span_between(text.data, at);
}

const struct reader lines_reader = {
    .name = "lines", .open = open_lines, .cut = cut, .split = split, ONE_COLUMN_MEMBERS};
