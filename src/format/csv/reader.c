/* CSV as a table's reader.
 *
 * The kernel finds where every field of a block ends, and nothing is copied: a value is a span
 * between two of those ends. Nearly always each record has the header's width, so a column's ends
 * are a fixed stride apart. A block with a blank or ragged record is listed a field at a time, and
 * a row that needs more than slicing is read again by format/csv/csv.c. */
#include "format/csv/head.h"

#include "core/bits.h"
#include "text/memory.h"

#include <stdlib.h>

typedef struct {
    csv_index *index; /* apart, so that it is not zeroed */
    /* Offsets in the block's text, and places in the index, of each row's start. */
    uint32_t starts[MAX_INDEXED], first_fields[BATCH_ROWS];
    /* Whether every record is a row with the header's width. If so, first_fields has its stride,
     * and a row's end and its record's number follow from that. If not, they are listed. */
    size_t regular_width;
    uint32_t ends[BATCH_ROWS], records[BATCH_ROWS];

    span echoes[MAX_INDEXED]; /* each row's own columns, until is_echoed makes them the kept ones */
    bool is_echoed;
    buffer rewritten; /* echoes that are not the input's own text */
    buffer unquoted;  /* values that had doubled quotes */
    csv_record odd_row;
    buffer joined; /* a long row's surplus */
} csv_splitter;

static bool refuse_width(const table_source *from, problem *why)
{
    const csv_width_check *check = from->cutter;
    size_t usual = 0, most = 0;
    for (size_t i = 0; i < check->misfits; i++) {
        size_t count = 0;
        for (size_t j = 0; j < check->misfits; j++)
            count += check->misfit_widths[j] == check->misfit_widths[i];
        usual = count > most ? check->misfit_widths[i] : usual;
        most = larger(most, count);
    }
    return fail(
        why, ((location){from->stream.source.name, check->line}),
        "this row has %s, but most of the first rows do not; say how many columns the table "
        "has with width (--width %zu)",
        counted(from->column_count, "field").text, usual);
}

/* Ends the chunk with the row that decides against the width, so that the same rows are answered
 * however they arrive. */
static void count_misfits(const table_source *from, buffer *text)
{
    csv_width_check *check = from->cutter;
    csv_record row = {0};
    for (size_t at = 0;
         check->rows < CSV_WIDTH_ROWS &&
         csv_read(span_from(buffer_span(text), at), from->delimiter, &row) == CSV_OK;) {
        at += row.size + 1;
        if (csv_is_blank(&row))
            continue;
        check->rows++;
        if (!csv_has_width(&row, from->column_count))
            check->misfit_widths[check->misfits++] = row.count;
        if (2 * check->misfits > CSV_WIDTH_ROWS)
            text->size = at;
    }
    csv_record_free(&row);
}

static bool cut(table_source *from, input_chunk *chunk, problem *why)
{
    const csv_width_check *check = from->cutter;
    if (check && 2 * check->misfits > CSV_WIDTH_ROWS)
        return refuse_width(from, why);
    if (!csv_stream_next_chunk(&from->stream, from->delimiter, from->has_only_keys, &chunk->text,
                               why))
        return false;
    if (from->stream.may_have_quotes || from->delimiter == ' ')
        csv_drop_padding(&chunk->text, from->delimiter, from->kernel);
    if (check && chunk->text.size == 0 && 2 * check->misfits > check->rows)
        return refuse_width(from, why);
    if (check)
        count_misfits(from, &chunk->text);
    chunk->trailing_blanks =
        from->stream.source.at_end
            ? csv_size_before_blanks(buffer_span(&chunk->text), from->delimiter)
            : SIZE_MAX;
    return true;
}

static void close_source(table_source *from)
{
    free(from->cutter);
}

static span row_text(const record_block *rows, size_t row)
{
    const csv_splitter *self = rows->splitter;
    const uint32_t end =
        self->regular_width
            ? self->index->field_ends[self->first_fields[row] + self->regular_width - 1]
            : self->ends[row];
    return (span){rows->text.data + self->starts[row], end - self->starts[row]};
}

static uint64_t row_line(const record_block *rows, size_t row)
{
    const csv_splitter *self = rows->splitter;
    return self->index->has_quoted_line_ends
               ? span_count_line_ends((span){rows->text.data, self->starts[row]})
           : self->regular_width ? row
                                 : self->records[row];
}

/* The row with its line end, by the plain reader. */
static csv_status read_odd_row(const record_block *rows, size_t row)
{
    csv_splitter *self = rows->splitter;
    const span text = row_text(rows, row);
    return csv_read((span){text.data, text.size + 1}, rows->source->delimiter, &self->odd_row);
}

static bool is_dropped(record_block *rows, size_t row, size_t fields)
{
    const csv_splitter *self = rows->splitter;
    const table_source *from = rows->source;
    const span text = row_text(rows, row);
    if (csv_size_before_blanks(text, from->delimiter) > 0 || read_odd_row(rows, row) != CSV_OK ||
        !csv_is_blank(&self->odd_row))
        return false;
    const bool holds_a_place =
        from->has_only_keys && fields >= from->column_count &&
        (size_t)(text.data - rows->chunk->text.data) < rows->chunk->trailing_blanks;
    rows->blank += !holds_a_place;
    return !holds_a_place;
}

/* Extra fields at the end are no fault if they are empty. */
static void check_width(record_block *rows, size_t row, size_t fields)
{
    const csv_splitter *self = rows->splitter;
    const size_t columns = rows->source->column_count;
    const uint32_t *field_ends = self->index->field_ends + self->first_fields[row];
    if (fields > columns) {
        const bool is_empty = field_ends[fields - 1] - field_ends[columns - 1] == fields - columns;
        if (is_empty ||
            (read_odd_row(rows, row) == CSV_OK && csv_has_width(&self->odd_row, columns)))
            return;
    }
    FAULT_RECORD(
        rows, row, "the row %s has %s, not %zu; %s", quoted(row_text(rows, row)).text,
        counted(fields, "field").text, columns,
        fields > columns
            ? "put quotes around a field that holds the delimiter"
            : "add the fields that it lacks or, if it is no row, leave it out (--on-error skip)");
}

/* The chunk has a terminator, so a CR at its end is not taken for half of a CRLF. */
static inline uint32_t start_after(const char *text, uint32_t end)
{
    return end + 1 + ((text[end] == '\r') & (text[end + 1] == '\n'));
}

/* The fast twin of list_any_rows, for when every record is a row with the header's width: there
 * are as many line ends as rows, and one at each multiple of the width. */
static inline __attribute__((always_inline)) bool list_regular_rows(record_block *rows,
                                                                    bool has_returns)
{
    csv_splitter *self = rows->splitter;
    const csv_index *index = self->index;
    const char *text = rows->text.data;
    const char delimiter = rows->source->delimiter;
    const size_t columns = rows->source->column_count, records = index->records;
    if (records * columns > index->fields)
        return false;
    const uint32_t *last_end = index->field_ends + columns - 1;
    const uint8_t least_data = (uint8_t)larger((uint8_t)delimiter, '"');
    size_t start = 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < records; row++, last_end += columns) {
        const uint32_t end = *last_end;
        const span record = {text + start, end - start};
        if (__builtin_expect(text[end] == delimiter, 0))
            return false;
        if (__builtin_expect((uint8_t)text[start] <= least_data, 0) &&
            csv_size_before_blanks(record, delimiter) == 0)
            return false;
        self->starts[row] = (uint32_t)start;
        self->echoes[row] = record;
        start = has_returns ? start_after(text, end) : (size_t)end + 1;
    }
    for (uint32_t row = 0; row < BATCH_ROWS && self->regular_width != columns; row++)
        self->first_fields[row] = row * (uint32_t)columns;
    self->regular_width = columns;
    rows->count = rows->lines = smaller(records, BATCH_ROWS);
    rows->text.size = records > BATCH_ROWS ? self->starts[BATCH_ROWS] : start;
    return true;
}

static void list_any_rows(record_block *rows)
{
    csv_splitter *self = rows->splitter;
    const csv_index *index = self->index;
    const char *text = rows->text.data;
    const char delimiter = rows->source->delimiter;
    const size_t columns = rows->source->column_count;
    const size_t records = smaller(index->records, BATCH_ROWS);
    size_t row = 0;
    uint32_t start = 0, at = 0, record = 0;
    self->regular_width = 0;
    for (; record < records; record++, at++) {
        const uint32_t first_field = at;
        while (text[index->field_ends[at]] == delimiter)
            at++;
        const size_t fields = at - first_field + 1;
        const uint32_t end = index->field_ends[at];
        if (fields > MAX_COLUMNS)
            break;
        self->starts[row] = start;
        self->ends[row] = end;
        self->first_fields[row] = first_field;
        self->records[row] = record;
        self->echoes[row] = (span){
            text + start, index->field_ends[first_field + smaller(fields, columns) - 1] - start};
        if (!is_dropped(rows, row, fields)) {
            if (fields != columns)
                check_width(rows, row, fields);
            row++;
        }
        start = start_after(text, end);
    }
    rows->count = row;
    rows->lines = record;
    rows->text.size = start;
}

static void split(record_block *rows, span text)
{
    csv_splitter *self = rows->splitter;
    const char delimiter = rows->source->delimiter;
    if (!self->index)
        self->index = reallocate(NULL, 1, sizeof *self->index);
    self->is_echoed = false;
    rows->source->kernel->index_records(text, delimiter, self->index);
    if (!(self->index->has_returns ? list_regular_rows(rows, true)
                                   : list_regular_rows(rows, false)))
        list_any_rows(rows);
    if (self->index->has_quoted_line_ends)
        rows->lines = span_count_line_ends(rows->text);
    if (rows->text.size > 0)
        return;
    const csv_status status = csv_read(text, delimiter, &self->odd_row);
    csv_complain(text, status, &self->odd_row, NOWHERE, &rows->failure);
    /* A title such as 12/25/2024 passes for a first row, and so gives the wrong delimiter. */
    if (status == CSV_TEXT_AFTER_QUOTE && rows->source->cutter)
        buffer_printf(&rows->failure.text, "; or, if this line is the header, give its number "
                                           "as header_line (--header-line N)");
}

static csv_selection select_rows(const record_block *rows, size_t first, size_t end)
{
    const csv_splitter *self = rows->splitter;
    return (csv_selection){.text = rows->text.data,
                           .field_ends = self->index->field_ends,
                           .starts = self->starts + first,
                           .first_fields = self->first_fields + first,
                           .records = end - first};
}

/* The row of the block's nth fault or, past the last, the block's end. */
static size_t faulty_row(const record_block *rows, size_t nth)
{
    size_t count;
    const record_fault *faults = records_faults(rows, &count);
    return nth < count ? faults[nth].row : rows->count;
}

/* A value goes where it stands in the text, so it can be asked for again without taking more room,
 * and the buffer does not move. */
static span undo_doubled_quotes(const record_block *rows, span value)
{
    buffer *unquoted = &((csv_splitter *)rows->splitter)->unquoted;
    char *const start = buffer_reserve(unquoted, rows->text.size) + (value.data - rows->text.data);
    char *to = start;
    for (size_t i = 0; i < value.size; i += 1U + (value.data[i] == '"'))
        *to++ = value.data[i];
    return span_between(start, to);
}

static void slice_column(const record_block *rows, size_t column, size_t first, size_t end,
                         span *values)
{
    const csv_splitter *self = rows->splitter;
    const csv_selection run = select_rows(rows, first, end);
    const size_t width = self->regular_width;
    const bool is_strided = width > 0 && (column > 0 || !self->index->has_returns);
    /* The first field of all has no offset before it. */
    const size_t singly = is_strided ? smaller(run.records, 1) : run.records;
    for (size_t i = 0; i < singly; i++)
        values[i] = csv_field_at(&run, i, column);
    if (is_strided)
        rows->source->kernel->slice_fields(run.text, run.field_ends + width + column, width,
                                           run.records - singly, values + singly);
}

static void read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    const csv_splitter *self = rows->splitter;
    for (size_t row = 0, nth = 0, ragged; row < rows->count; row = ragged + 1) {
        ragged = faulty_row(rows, nth++);
        slice_column(rows, column, row, ragged, values + row);
        if (ragged < rows->count)
            values[ragged] = (span){rows->text.data + rows->text.size - 1, 0};
    }
    for (size_t row = 0, count = rows->count; self->index->has_quotes && row < count; row++) {
        const size_t is_quoted = values[row].data[0] == '"';
        values[row] = (span){values[row].data + is_quoted, values[row].size - 2 * is_quoted};
        if (is_free_text && is_quoted && span_has(values[row], '"'))
            values[row] = undo_doubled_quotes(rows, values[row]);
    }
}

static bool read_fields(record_block *rows, size_t column, field *values)
{
    span texts[BATCH_ROWS];
    read_column(rows, column, true, texts);
    for (size_t row = 0; row < rows->count; row++)
        values[row] = (field){texts[row], FIELD_TEXT};
    return true;
}

static bool is_ragged(const record_block *rows, size_t row)
{
    size_t nth = 0;
    while (faulty_row(rows, nth) < row)
        nth++;
    return faulty_row(rows, nth) == row;
}

/* It pads a short row, and joins a long one's surplus into its last column. */
static void read_odd_fields(const record_block *rows, size_t row, const uint32_t *columns,
                            size_t count, field *values)
{
    csv_splitter *self = rows->splitter;
    const size_t last = rows->source->column_count - 1;
    read_odd_row(rows, row);
    const bool joins = self->odd_row.count > last + 1 && is_ragged(rows, row);
    self->joined.size = 0;
    for (size_t i = last; joins && i < self->odd_row.count; i++) {
        buffer_add(&self->joined, (span){&rows->source->delimiter, i > last});
        buffer_add(&self->joined, csv_field(&self->odd_row, i));
    }
    for (size_t i = 0; i < count; i++)
        values[i] = (field){joins && columns[i] == last ? buffer_span(&self->joined)
                                                        : csv_field(&self->odd_row, columns[i]),
                            FIELD_TEXT};
}

static void read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                     field *values)
{
    const csv_splitter *self = rows->splitter;
    const csv_selection one = select_rows(rows, row, row + 1);
    bool is_plain = self->regular_width > 0;
    for (size_t i = 0; is_plain && i < count; i++) {
        const span text = csv_field_at(&one, 0, columns[i]);
        const size_t is_quoted = text.data[0] == '"';
        values[i] = (field){{text.data + is_quoted, text.size - 2 * is_quoted}, FIELD_TEXT};
        is_plain = !is_quoted || !span_has(values[i].text, '"');
    }
    if (!is_plain)
        read_odd_fields(rows, row, columns, count, values);
}

/* The plain twin of the kernel's rewrite. */
static void echo_odd_row(const record_block *rows, size_t row, const echo_request *wanted,
                         buffer *fields)
{
    csv_splitter *self = rows->splitter;
    const size_t start = self->rewritten.size;
    field *values = (void *)buffer_reserve(fields, wanted->count * sizeof *values);
    read_odd_fields(rows, row, wanted->columns, wanted->count, values);
    for (size_t i = 0; i < wanted->count; i++)
        csv_add_field(&self->rewritten, values[i].text, wanted->delimiter, wanted->escape_formulas);
    self->echoes[row] = (span){self->rewritten.data + start, self->rewritten.size - start - 1};
}

static void echo_rows(const record_block *rows, const echo_request *wanted)
{
    csv_splitter *self = rows->splitter;
    const bool is_as_read = wanted->is_whole_row && !self->index->has_quotes &&
                            wanted->delimiter == rows->source->delimiter;
    /* Echoes point into this buffer, so it must not move. A field at most doubles, and gains
     * quotes, an apostrophe and a delimiter. */
    self->rewritten.size = 0;
    buffer_reserve(&self->rewritten, 2 * rows->text.size + 4 * rows->count * wanted->count);
    buffer fields = {0};
    for (size_t row = 0, nth = 0, odd; row < rows->count; row = odd + 1) {
        odd = wanted->escape_formulas ? row : faulty_row(rows, nth++);
        csv_selection run = select_rows(rows, row, odd);
        run.columns = wanted->columns;
        run.column_count = wanted->count;
        run.delimiter = wanted->delimiter;
        run.keeps_bare_fields =
            wanted->delimiter == rows->source->delimiter && !self->index->has_bare_quotes;
        if (!is_as_read)
            buffer_set_end(&self->rewritten, rows->source->kernel->rewrite_records(
                                                 &run, self->rewritten.data + self->rewritten.size,
                                                 self->echoes + row));
        if (odd < rows->count)
            echo_odd_row(rows, odd, wanted, &fields);
    }
    buffer_free(&fields);
}

static const span *echo_csv(record_block *rows, const echo_request *wanted, size_t *size)
{
    csv_splitter *self = rows->splitter;
    if (!self->is_echoed)
        echo_rows(rows, wanted);
    self->is_echoed = true;
    *size = rows->text.size + self->rewritten.size;
    return self->echoes;
}

static void free_splitter(void *splitter)
{
    csv_splitter *self = splitter;
    free(self->index);
    buffer_free(&self->rewritten);
    buffer_free(&self->unquoted);
    csv_record_free(&self->odd_row);
    buffer_free(&self->joined);
}

const struct reader csv_reader = {
    .name = "csv",
    .open = csv_open,
    .cut = cut,
    .close = close_source,
    .splitter_size = sizeof(csv_splitter),
    .split = split,
    .free_splitter = free_splitter,
    .read_column = read_column,
    .read_row = read_row,
    .read_fields = read_fields,
    .row_text = row_text,
    .row_line = row_line,
    .echo_csv = echo_csv,
};
