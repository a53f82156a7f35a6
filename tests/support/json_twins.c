#include "support/json_twins.h"

#include "core/bits.h"
#include "format/json/table.h"

#include <inttypes.h>

static void add_value(buffer *out, field value)
{
    const span quote = {"'", value.kind == FIELD_TEXT};
    buffer_add(out, quote);
    buffer_add(out, value.kind == FIELD_NULL ? SPAN("null") : value.text);
    buffer_add(out, quote);
}

static void add_row(buffer *out, record_block *rows, size_t row, uint64_t first_line)
{
    const struct reader *reader = rows->source->reader;
    buffer_printf(out, "%" PRIu64 ":", first_line + reader->row_line(rows, row));
    for (uint32_t column = 0; column < rows->source->column_count; column++) {
        field value;
        reader->read_row(rows, row, &column, 1, &value);
        buffer_add_byte(out, ' ');
        add_value(out, value);
    }
    const late_field *late;
    for (size_t left = reader->read_late_fields(rows, row, &late); left > 0; left--, late++) {
        buffer_printf(out, " +%.*s=", (int)late->name.size, late->name.data);
        add_value(out, late->value);
    }
    size_t count;
    for (const record_fault *fault = records_faults(rows, &count); count > 0; count--, fault++)
        if (fault->row == row)
            buffer_printf(out, " ! %.*s", (int)fault->message.size,
                          rows->fault_text.data + fault->message.start);
    buffer_add_byte(out, '\n');
}

static void add_rows(buffer *out, table_source *from, problem *why)
{
    input_chunk chunk = {0};
    record_block rows = {.explains = true};
    uint64_t line = 1;
    while (!problem_is_set(why) && from->reader->cut(from, &chunk, why) && chunk.text.size > 0) {
        for (records_begin(&rows, from, &chunk); !problem_is_set(why) && records_next(&rows);) {
            for (size_t row = 0; row < rows.count; row++)
                add_row(out, &rows, row, line);
            rows.failure.line += line;
            problem_pass_on(&rows.failure, why);
            line += rows.lines;
        }
    }
    records_free(&rows);
    input_chunk_free(&chunk);
}

void transcribe_json_table(span text, bool uses_flat_scanner, buffer *transcript)
{
    table_source from = {.stream.source.at_end = true};
    table_schema head = {0};
    json_columns columns = {0};
    problem why = {0};
    buffer_add(&from.stream.pending, text);
    buffer_add_byte(&from.stream.pending, '\n');
    if (json_table_recognise(&from, &why) && from.reader && from.reader->open(&from, &head, &why)) {
        ((json_table *)from.cutter)->uses_flat_scanner = uses_flat_scanner;
        buffer_printf(transcript, "%s", from.reader->name);
        for (size_t i = 0; i < head.names.count; i++) {
            buffer_add_byte(transcript, ' ');
            buffer_add(transcript, csv_field(&head.names, i));
            name_index_add(&columns.keys, csv_field(&head.names, i));
        }
        buffer_add(transcript, head.form == ROWS_FEATURES ? SPAN(" shape") : SPAN(""));
        json_table_set_columns(&from, &columns);
        buffer_add_byte(transcript, '\n');
        add_rows(transcript, &from, &why);
    }
    if (problem_is_set(&why))
        buffer_printf(transcript, "failed at %" PRIu64 ": %s\n", why.line,
                      buffer_string(&why.text));
    json_reader.close(&from);
    name_index_free(&columns.keys);
    problem_free(&why);
    csv_record_free(&head.names);
    csv_record_free(&head.first_row);
    buffer_free(&from.stream.pending);
}

/* Lists each mark's kind and its place in the whole text. */
static void frame_in_pieces(span text, size_t piece_size, bool has_features, buffer *listing)
{
    json_framer framer = {.has_features = has_features};
    buffer pending = {0}, marks = {0};
    for (size_t given = 0, done = 0; given < text.size; marks.size = 0) {
        const size_t size = smaller(piece_size, text.size - given);
        buffer_add(&pending, (span){text.data + given, size});
        buffer_string(&pending);
        given += size;
        const size_t taken = json_frame(&framer, buffer_span(&pending), given == text.size, &marks);
        const json_mark *mark = (const void *)marks.data;
        for (size_t left = marks.size / sizeof *mark; left > 0; left--, mark++) {
            if (mark->kind == MARK_FAULT)
                buffer_printf(listing, "fault");
            else
                buffer_printf(listing, "%d %zu %u,", mark->kind, done + mark->place.start,
                              mark->place.size);
        }
        buffer_drop(&pending, taken);
        done += taken;
    }
    buffer_free(&pending);
    buffer_free(&marks);
}

/* Wherever the text pauses, JSON Lines must not be cut within a valid record. */
static bool is_cut_between_records(span text, size_t pause)
{
    buffer start = {0}, whole = {0};
    buffer_add(&start, (span){text.data, smaller(pause, text.size)});
    buffer_add(&whole, text);
    buffer_string(&start);
    buffer_string(&whole);
    const size_t cut = json_frame_lines(buffer_span(&start));
    size_t end = 0;
    for (size_t at; (at = json_skip_gap(text, end)) < cut;) {
        const span rest = span_from(buffer_span(&whole), at);
        const json_outcome outcome = json_parse_first(rest, NULL, NULL);
        const bool is_valid = outcome.status == JSON_OK && json_ends_record(rest, outcome.offset);
        end = at + (is_valid ? outcome.offset : json_line_size(rest));
    }
    buffer_free(&start);
    buffer_free(&whole);
    return end <= cut;
}

/* An array must give a row for each element if yajl accepts it, and must fail if yajl finds it
 * broken. */
static bool agrees_with_parser(span text, span transcript)
{
    const size_t start = json_skip_space(text, 0), inside = json_skip_space(text, start + 1);
    if (inside >= text.size || text.data[start] != '[' || text.data[inside] != '{' ||
        transcript.size == 0)
        return true;
    const json_status status = json_parse_first(text, NULL, NULL).status;
    if (status != JSON_OK && status != JSON_BAD_TEXT)
        return span_contains(transcript, SPAN("failed at "));
    json_members elements = {0};
    json_framer framer = {0};
    buffer padded = {0}, marks = {0};
    buffer_add(&padded, text);
    buffer_string(&padded);
    json_frame(&framer, buffer_span(&padded), true, &marks);
    const bool agrees =
        json_members_read(&elements, text).status != JSON_OK ||
        (framer.state == FRAME_OUTSIDE && marks.size == elements.count * sizeof(json_mark));
    json_members_free(&elements);
    buffer_free(&padded);
    buffer_free(&marks);
    return agrees;
}

const char *compare_json_readers(span text, size_t piece_size)
{
    buffer fast = {0}, plain = {0};
    const char *difference = NULL;
    transcribe_json_table(text, true, &fast);
    transcribe_json_table(text, false, &plain);
    if (!span_equals(buffer_span(&fast), buffer_span(&plain)))
        difference = "the rows of the flat scanner and of yajl";
    else if (!agrees_with_parser(text, buffer_span(&plain)))
        difference = "the elements of an array";
    else if (!is_cut_between_records(text, text.size * (piece_size % 8 + 1) / 8))
        difference = "the cut of JSON Lines";
    for (int has_features = 0; has_features < 2 && !difference; has_features++) {
        fast.size = plain.size = 0;
        frame_in_pieces(text, piece_size, has_features, &fast);
        frame_in_pieces(text, SIZE_MAX, has_features, &plain);
        if (!span_equals(buffer_span(&fast), buffer_span(&plain)))
            difference = "the records of text that comes in pieces";
    }
    buffer_free(&fast);
    buffer_free(&plain);
    return difference;
}
