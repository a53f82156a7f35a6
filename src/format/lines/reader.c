/* A row is its text, and nothing else. There is no header, and no quoting. */
#include "format/lines/reader.h"

#include "core/bits.h"
#include "format/json/framer.h"

typedef struct {
    span texts[BATCH_ROWS];
    uint64_t lines[BATCH_ROWS];
} one_column_splitter;

/* The row starts on the block's present line. */
static inline void add_row(record_block *rows, span text)
{
    one_column_splitter *self = rows->splitter;
    self->lines[rows->count] = rows->lines;
    self->texts[rows->count++] = text;
}

static span row_text(const record_block *rows, size_t row)
{
    const one_column_splitter *self = rows->splitter;
    return self->texts[row];
}

static uint64_t row_line(const record_block *rows, size_t row)
{
    const one_column_splitter *self = rows->splitter;
    return self->lines[row];
}

static void read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    (void)column, (void)is_free_text;
    const one_column_splitter *self = rows->splitter;
    memcpy(values, self->texts, rows->count * sizeof *values);
}

static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    (void)columns;
    for (size_t i = 0; i < count; i++)
        values[i] = (field){row_text(rows, row), FIELD_TEXT};
}

#define ONE_COLUMN_MEMBERS                                                                         \
    .splitter_size = sizeof(one_column_splitter), .read_column = read_column,                      \
    .read_row = read_row, .row_text = row_text, .row_line = row_line

/* Lines. A chunk ends with a line end, unless its line is too long. */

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

static bool open_lines(table_source *from, table_schema *found, problem *why)
{
    (void)from, (void)why;
    *found = (table_schema){.form = ROWS_LINES, .line = 1};
    csv_record_add(&found->names, SPAN("line"));
    return true;
}

static bool cut_lines(table_source *from, input_chunk *chunk, problem *why)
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

static void split_lines(record_block *rows, span text)
{
    const char *at = text.data, *const end = at + text.size;
    for (span line;
         at < end && rows->count < BATCH_ROWS && take_line(rows, span_between(at, end), &line);
         rows->lines++) {
        if (is_dropped(rows, line))
            rows->blank++;
        else
            add_row(rows, line);
        at += line.size;
        at += 1 + (at[0] == '\r' && at[1] == '\n');
    }
    rows->text = span_between(text.data, at);
}

const struct reader lines_reader = {.name = "lines",
                                    .open = open_lines,
                                    .cut = cut_lines,
                                    .split = split_lines,
                                    ONE_COLUMN_MEMBERS};

/* WKT. A shape may run over many lines, so a record ends with the line that closes its brackets. */

enum { CHUNK_SIZE = 64 << 10 };

static bool is_letter(char byte)
{
    return to_lower(byte) >= 'a' && to_lower(byte) <= 'z';
}

/* Reads the words that a shape starts with. */
typedef struct {
    span rest;
    bool has_run_out; /* the text ended where a word might have gone on */
} opening;

static bool skip_word(opening *self, const char *word)
{
    const size_t size = smaller(strlen(word), self->rest.size);
    if (!span_equals_any_case((span){self->rest.data, size}, (span){word, size}))
        return false;
    self->has_run_out |= word[size] != '\0';
    if (word[size] == '\0')
        self->rest = span_from(self->rest, json_skip_space(self->rest, size));
    return word[size] == '\0';
}

static bool skip_type(opening *self)
{
    if (skip_word(self, "srid="))
        while (self->rest.size > 0 && span_has(SPAN("-0123456789; \t\r\n"), self->rest.data[0]))
            self->rest = span_from(self->rest, 1);
    skip_word(self, "multi");
    if (!skip_word(self, "point") && !skip_word(self, "linestring") &&
        !skip_word(self, "polygon") && !skip_word(self, "geometrycollection"))
        return false;
    skip_word(self, "z");
    skip_word(self, "m");
    return true;
}

/* A header may be "Point (name)", so a bracket alone does not tell. */
static bool starts_with_shape(opening *self)
{
    while (skip_type(self)) {
        if (skip_word(self, "empty"))
            return true;
        if (!skip_word(self, "("))
            return false;
        if ((self->rest.size > 0 && !is_letter(self->rest.data[0])) || skip_word(self, "empty"))
            return true;
    }
    return false;
}

/* Files that were joined may each have brought a BOM. */
static span skip_indent(span text)
{
    if (span_starts_with(text, SPAN("\xef\xbb\xbf")))
        text = span_from(text, 3);
    while (text.size > 0 && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = span_from(text, 1);
    return text;
}

/* The offset of the line end after the first shape, or the size if that is yet to come. A shape
 * that lacks a bracket ends where a line starts with a word that cannot be part of it. */
static size_t find_shape_end(span text)
{
    /* Line ends may come between a shape's type and its bracket, or its word EMPTY. */
    opening start = {.rest = skip_indent(text)};
    const bool has_type = skip_type(&start);
    const size_t type_end = (size_t)(start.rest.data - text.data);
    const bool goes_on = has_type && (skip_word(&start, "(") || skip_word(&start, "empty"));
    if (!goes_on && start.has_run_out)
        return text.size;
    int64_t open = 0;
    char last = ',';
    for (size_t at = goes_on ? type_end : 0; at < text.size; at++) {
        const char byte = text.data[at];
        open += (byte == '(') - (byte == ')');
        if (is_line_end(byte) &&
            (open <= 0 || (last != ',' && last != '(' && !is_letter(last) && at + 1 < text.size &&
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

static bool cut_shapes(table_source *from, input_chunk *chunk, problem *why)
{
    csv_stream *stream = &from->stream;
    size_t size = 0;
    for (;;) {
        const span ahead = csv_stream_ahead(stream);
        size = stream->source.at_end ? ahead.size : size_of_whole_shapes(ahead);
        if (size > 0 || stream->source.at_end)
            break;
        if (ahead.size > MAX_FEATURE_SIZE)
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

static void split_shapes(record_block *rows, span text)
{
    size_t at = 0;
    while (at < text.size && rows->count < BATCH_ROWS) {
        const span found = {text.data + at, find_shape_end(span_from(text, at))};
        const size_t next = after_line_end(text, at + found.size);
        if (span_trim(skip_indent(found)).size > 0)
            add_row(rows, skip_indent(found));
        rows->lines += span_count_line_ends((span){found.data, next - at});
        at = next;
    }
    rows->text = (span){text.data, at};
}

static bool open_wkt(table_source *from, table_schema *found, problem *why)
{
    (void)from, (void)why;
    *found = (table_schema){.form = ROWS_WKT, .line = 1};
    csv_record_add(&found->names, SPAN("wkt"));
    return true;
}

static const struct reader wkt_reader = {
    .name = "wkt", .open = open_wkt, .cut = cut_shapes, .split = split_shapes, ONE_COLUMN_MEMBERS};

bool wkt_table_recognise(table_source *from, problem *why)
{
    csv_stream *stream = &from->stream;
    span text;
    for (;;) {
        const span ahead = csv_stream_ahead(stream);
        const bool is_all = stream->source.at_end || ahead.size > MAX_RECORD_SIZE;
        text = span_from(ahead, json_skip_space(ahead, 0));
        opening start = {.rest = text};
        const bool is_shape = starts_with_shape(&start);
        if (!is_shape && (is_all || !start.has_run_out))
            return true;
        if (is_shape && (is_all || find_shape_end(text) < text.size))
            break;
        if (!csv_stream_fill(stream, ahead.size + 1, why))
            return false;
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
