#include "format/csv/stream.h"

#include "core/bits.h"

/* A chunk and its output stay in the second-level cache. */
enum { CHUNK_SIZE = 128 << 10, PEEK_SIZE = 16 << 10 };

bool csv_stream_open(csv_stream *self, const char *path, const char *name, problem *why)
{
    *self = (csv_stream){0};
    return source_open(&self->source, path, name, why);
}

void csv_stream_close(csv_stream *self)
{
    source_close(&self->source);
    buffer_free(&self->pending);
}

span csv_stream_ahead(csv_stream *self)
{
    if (self->after_return && self->taken < self->pending.size) {
        self->taken += self->pending.data[self->taken] == '\n';
        self->after_return = false;
    }
    return span_from(buffer_span(&self->pending), self->taken);
}

void csv_stream_take(csv_stream *self, size_t size)
{
    self->taken += size;
    if (size > 0)
        self->after_return = self->pending.data[self->taken - 1] == '\r';
}

/* A long record is searched again after each call, so it must grow by a good part each time. */
static bool read_more(csv_stream *self, buffer *text, size_t step, problem *why)
{
    const size_t least = text->size + (text->size > CHUNK_SIZE ? text->size / 2 : 1);
    while (!self->source.at_end && text->size < least && text->size <= MAX_RECORD_SIZE)
        if (!source_read(&self->source, text, smaller(step, MAX_RECORD_SIZE + 1 - text->size), why))
            return false;
    if (self->source.at_end && text->size > 0 && !is_line_end(text->data[text->size - 1]))
        buffer_add_byte(text, '\n');
    return true;
}

static bool is_exhausted(const csv_stream *self, size_t ahead)
{
    return self->source.at_end || ahead > MAX_RECORD_SIZE;
}

static bool read_ahead(csv_stream *self, size_t step, problem *why)
{
    buffer_drop(&self->pending, self->taken);
    self->taken = 0;
    return read_more(self, &self->pending, step, why);
}

bool csv_stream_fill(csv_stream *self, size_t size, problem *why)
{
    while (csv_stream_ahead(self).size < size && !is_exhausted(self, csv_stream_ahead(self).size))
        if (!read_ahead(self, CHUNK_SIZE, why))
            return false;
    return true;
}

bool csv_stream_peek(csv_stream *self, size_t skip, char delimiter, csv_record *record,
                     csv_status *status, problem *why)
{
    for (;;) {
        const span ahead = csv_stream_ahead(self);
        *status = csv_read(span_from(ahead, skip), delimiter, record);
        if ((*status != CSV_NO_LINE_END && *status != CSV_OPEN_QUOTE) ||
            is_exhausted(self, ahead.size))
            return true;
        if (!read_ahead(self, PEEK_SIZE, why))
            return false;
    }
}

size_t csv_size_before_blanks(span text, char delimiter)
{
    while (text.size > 0 && csv_may_be_blank(text.data[text.size - 1], delimiter))
        text.size--;
    return text.size;
}

static size_t find_cut(span text, char delimiter, bool hold_blanks, bool has_quotes)
{
    if (hold_blanks && text.size <= MAX_RECORD_SIZE) {
        size_t end = csv_size_before_blanks(text, delimiter);
        if (end == 0)
            return 0;
        while (end < text.size && !is_line_end(text.data[end]))
            end++;
        text.size = smaller(text.size, end + 1);
    }
    if (has_quotes)
        return csv_whole_records(text, delimiter);
    while (text.size > 0 && !is_line_end(text.data[text.size - 1]))
        text.size--;
    return text.size;
}

bool csv_stream_next_chunk(csv_stream *self, char delimiter, bool hold_blanks, buffer *chunk,
                           problem *why)
{
    chunk->size = 0;
    buffer_add(chunk, csv_stream_ahead(self));
    self->pending.size = self->taken = 0;
    size_t cut = 0;
    bool has_quotes = false;
    while (!self->source.at_end) {
        has_quotes = delimiter != NO_DELIMITER && span_has(buffer_span(chunk), '"');
        cut = find_cut(buffer_span(chunk), delimiter, hold_blanks, has_quotes);
        if (cut > 0 || chunk->size > MAX_RECORD_SIZE)
            break;
        if (!read_more(self, chunk, CHUNK_SIZE, why))
            return false;
        if (self->after_return && chunk->size > 0) {
            buffer_drop(chunk, chunk->data[0] == '\n');
            self->after_return = false;
        }
    }
    if (cut > 0) {
        buffer_add(&self->pending, span_from(buffer_span(chunk), cut));
        chunk->size = cut;
        self->after_return = chunk->data[cut - 1] == '\r';
    } else {
        /* Nothing after a record that is too long can be trusted. */
        self->source.at_end = true;
    }
    self->may_have_quotes = has_quotes || cut == 0;
    return true;
}
