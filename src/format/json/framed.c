#include "format/json/framed.h"
#include "core/bits.h"

/* A chunk and its output stay in the second-level cache. */
enum { CHUNK_SIZE = 128 << 10 };

/* A long record must grow by a good part each time, for the searches to take linear time. */
bool json_read_more(source *from, buffer *text, size_t limit, problem *why)
{
    const size_t least = smaller(text->size + (text->size > CHUNK_SIZE ? text->size / 2 : 1),
                                 larger(text->size, limit) + 1);
    while (!from->at_end && text->size < least)
        if (!source_read(from, text, CHUNK_SIZE, why))
            return false;
    if (from->at_end && text->size > 0 && !is_line_end(text->data[text->size - 1]))
        buffer_add_byte(text, '\n');
    buffer_string(text);
    return true;
}

bool json_cut_framed(table_source *from, input_chunk *chunk, problem *why)
{
    json_framer *framer = &((json_table *)from->cutter)->framer;
    csv_stream *stream = &from->stream;
    /* What is pending may be a huge feature, so it is traded and not copied. */
    const buffer spare = chunk->text;
    chunk->text = stream->pending;
    stream->pending = spare;
    stream->pending.size = chunk->marks.size = 0;
    buffer_string(&chunk->text);
    size_t cut = 0;
    while (framer->state != FRAME_STOPPED) {
        cut = json_frame(framer, buffer_span(&chunk->text), stream->source.at_end, &chunk->marks);
        if (cut > 0 || stream->source.at_end)
            break;
        if (!json_read_more(&stream->source, &chunk->text, json_record_limit(framer), why))
            return false;
    }
    buffer_add(&stream->pending, span_from(buffer_span(&chunk->text), cut));
    chunk->text.size = cut;
    /* A fault at the very end still needs a chunk to carry it, and an empty one ends the table. */
    if (cut == 0 && chunk->marks.size > 0)
        buffer_add_byte(&chunk->text, ' ');
    return true;
}

void json_split_framed(record_block *rows, span text, record_parser *parse)
{
    json_rows *self = rows->splitter;
    const buffer *chunk = &rows->chunk->text;
    const json_mark *marks = (const void *)rows->chunk->marks.data;
    const size_t mark_count = rows->chunk->marks.size / sizeof *marks;
    json_rows_begin_block(rows, text);
    if (text.data == chunk->data)
        self->next_mark = 0;
    rows->text = text;
    for (; self->next_mark < mark_count; self->next_mark++) {
        const json_mark mark = marks[self->next_mark];
        const span record = buffer_part(chunk, mark.place);
        const span before = span_between(text.data, record.data);
        if (mark.kind == MARK_FAULT) {
            problem_set(&rows->failure, (location){NULL, span_count_line_ends(before)}, "%s",
                        json_table_of(rows)->framer.fault.text);
        } else if (rows->count < self->most_rows && json_rows_add(rows, record, mark.kind, parse)) {
            continue;
        }
        rows->text = before;
        break;
    }
    rows->lines = span_count_line_ends(rows->text);
}
