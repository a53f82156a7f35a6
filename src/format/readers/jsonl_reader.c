/* JSON Lines as a table's reader. No record holds a line end, so a chunk is cut at its last one,
 * and a broken line never harms the next. */
#include "format/json/records.h"
#include "format/readers/text_lines.h"

static bool cut(table_source *from, input_chunk *chunk, problem *why)
{
    return csv_stream_next_chunk(&from->stream, NO_DELIMITER, false, &chunk->text, why);
}

static span trim(span line)
{
    while (line.size > 0 && (json_is_space(line.data[0]) || line.data[0] == RECORD_SEPARATOR))
        line = span_from(line, 1);
    while (line.size > 0 && json_is_space(line.data[line.size - 1]))
        line.size--;
    return line;
}

/* Returns the line's end, or NULL if the table ends here. */
static const char *add_odd_line(record_block *rows, span text)
{
    span line;
    if (!take_line(rows, text, &line))
        return NULL;
    const span record = trim(line);
    rows->blank += record.size == 0;
    return record.size == 0 || json_rows_add(rows, record, MARK_LINE, json_parse_record)
               ? line.data + line.size
               : NULL;
}

static void split(record_block *rows, span text)
{
    const json_rows *self = rows->splitter;
    const char *at = text.data, *const end = at + text.size;
    json_rows_begin_block(rows, text);
    while (at < end && rows->count < self->most_rows) {
        const char *start = at + (*at == RECORD_SEPARATOR);
        const char *line_end = json_scan_flat_record(rows, start, false);
        if (line_end && is_line_end(*line_end))
            json_rows_end_row(rows, span_between(start, line_end));
        else if (!(line_end = add_odd_line(rows, span_between(at, end))))
            break;
        at = after_line_end(line_end);
        rows->lines++;
    }
    rows->text = span_between(text.data, at);
}

const struct reader jsonl_reader = {
    .name = "jsonl", .cut = cut, .split = split, JSON_READER_MEMBERS};
