/* A shape may run over many lines, so a record ends with the line that closes its brackets. */
#include "format/readers/wkt_reader.h"

#include "core/bits.h"
#include "format/json_parser.h"
#include "format/readers/one_column.h"
#include "text/memory.h"

enum { CHUNK_SIZE = 64 << 10, LONGEST_SHAPE = 256 << 20 };

static bool is_letter(char byte)
{
    return to_lower(byte) >= 'a' && to_lower(byte) <= 'z';
}

/* The offset of the line end after the first shape, or the size if that is yet to come. A shape
 * that lacks a bracket ends where a line starts with a word that cannot be part of it. */
static size_t find_shape_end(span text)
{
    int64_t open = 0;
    char last = ',';
    for (size_t at = 0; at < text.size; at++) {
        const char byte = text.data[at];
        open += (byte == '(') - (byte == ')');
        if (is_line_end(byte) && (open <= 0 || (last != ',' && last != '(' && at + 1 < text.size &&
                                                is_letter(text.data[at + 1]))))
            return at;
        if (!json_is_space(byte))
            last = byte;
    }
    return text.size;
}

static size_t after_line_end(span text, size_t at)
{
    return smaller(at + 1 + span_starts_with(span_from(text, at), SPAN("\r\n")), text.size);
}

static size_t size_of_whole_shapes(span text)
{
    size_t size = 0;
    for (size_t end; (end = size + find_shape_end(span_from(text, size))) < text.size;)
        size = after_line_end(text, end);
    return size;
}

static bool cut(table_source *from, input_chunk *chunk, problem *why)
{
    csv_stream *stream = &from->stream;
    size_t size = 0;
    for (;;) {
        const span ahead = csv_stream_ahead(stream);
        size = stream->source.at_end ? ahead.size : size_of_whole_shapes(ahead);
        if (size > 0 || stream->source.at_end)
            break;
        if (ahead.size > LONGEST_SHAPE)
            return fail(why, ((location){stream->source.name, 0}),
                        "a shape is longer than 256 MiB; check that its brackets are closed");
        /* A long shape is looked through again only once it has doubled. */
        const size_t wanted = ahead.size < CHUNK_SIZE ? ahead.size + 1 : 2 * ahead.size;
        buffer_drop(&stream->pending, stream->taken);
        stream->taken = 0;
        while (stream->pending.size < wanted && !stream->source.at_end)
            if (!source_read(&stream->source, &stream->pending, CHUNK_SIZE, why))
                return false;
    }
    chunk->text.size = 0;
    buffer_add(&chunk->text, (span){csv_stream_ahead(stream).data, size});
    csv_stream_take(stream, size);
    return true;
}

static void split(record_block *rows, span text)
{
    size_t at = 0;
    while (at < text.size && rows->count < BATCH_ROWS) {
        const span found = {text.data + at, find_shape_end(span_from(text, at))};
        const size_t next = after_line_end(text, at + found.size);
        if (span_trim(found).size > 0)
            one_column_add(rows, found);
        rows->lines += span_count_line_ends((span){found.data, next - at});
        at = next;
    }
    rows->text = (span){text.data, at};
}

const struct reader wkt_reader = {.name = "wkt", .cut = cut, .split = split, ONE_COLUMN_STEPS};

static bool skip_word(span *text, const char *word)
{
    const size_t size = strlen(word);
    const bool is_there = text->size >= size && span_is((span){text->data, size}, word);
    if (is_there)
        *text = span_from(*text, json_skip_space(*text, size));
    return is_there;
}

static bool starts_with_shape(span text)
{
    if (skip_word(&text, "srid="))
        while (text.size > 0 && !is_letter(text.data[0]))
            text = span_from(text, 1);
    skip_word(&text, "multi");
    if (!skip_word(&text, "point") && !skip_word(&text, "linestring") &&
        !skip_word(&text, "polygon") && !skip_word(&text, "geometrycollection"))
        return false;
    skip_word(&text, "z");
    skip_word(&text, "m");
    if (skip_word(&text, "empty"))
        return true;
    /* A header may be "Point (name)". */
    return skip_word(&text, "(") && text.size > 0 &&
           (!is_letter(text.data[0]) || starts_with_shape(text));
}

bool wkt_table_recognise(table_source *from, problem *why)
{
    span text = csv_stream_ahead(&from->stream);
    text = span_from(text, json_skip_space(text, 0));
    if (!starts_with_shape((span){text.data, smaller(text.size, 200)}))
        return true;
    while (find_shape_end(text) == text.size && !from->stream.source.at_end &&
           text.size < CHUNK_SIZE) {
        if (!csv_stream_fill(&from->stream, csv_stream_ahead(&from->stream).size + 1, why))
            return false;
        text = csv_stream_ahead(&from->stream);
        text = span_from(text, json_skip_space(text, 0));
    }
    /* Text after the last bracket is more columns. */
    const span first = span_trim((span){text.data, find_shape_end(text)});
    int64_t open = 0;
    size_t at = 0;
    for (bool has_closed = false; at < first.size && !has_closed; at++) {
        open += (first.data[at] == '(') - (first.data[at] == ')');
        has_closed = first.data[at] == ')' && open == 0;
    }
    if (at == first.size)
        from->reader = &wkt_reader;
    return true;
}
