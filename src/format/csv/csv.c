#include "format/csv/csv.h"

#include "kernel/kernel.h"
#include "text/parse.h"
#include "text/print.h"

/* Reads from just after an opening quote. Returns NULL if it never closes. */
static const char *read_quoted(const char *at, const char *end, buffer *field)
{
    for (;;) {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        if (!quote)
            return NULL;
        buffer_add(field, span_between(at, quote));
        if (quote + 1 == end || quote[1] != '"')
            return quote + 1;
        buffer_add_byte(field, '"');
        at = quote + 2;
    }
}

static void end_field(csv_record *record, size_t start)
{
    extent *place = buffer_push(&record->extents, sizeof *place);
    *place = buffer_since(&record->text, start);
    record->count++;
}

void csv_record_add(csv_record *record, span field)
{
    const size_t start = record->text.size;
    buffer_add(&record->text, field);
    end_field(record, start);
}

void csv_record_add_all(csv_record *record, const csv_record *more)
{
    for (size_t i = 0; i < more->count; i++)
        csv_record_add(record, csv_field(more, i));
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

/* From the start of a field to the start of its value. */
static const char *skip_padding(const char *at, const char *end, char delimiter)
{
    const char *after = skip_spaces(at, end);
    return after < end && (delimiter == ' ' || *after == '"') ? after : at;
}

static csv_status read_record(span text, char delimiter, bool is_padded, csv_record *record)
{
    const char *const end = text.data + text.size;
    record->text.size = record->extents.size = record->count = 0;
    for (const char *at = text.data;; at++) {
        const size_t start = record->text.size;
        if (is_padded)
            at = skip_padding(at, end, delimiter);
        if (at < end && *at == '"') {
            record->quote_at = (size_t)(at - text.data);
            at = read_quoted(at + 1, end, &record->text);
            if (!at)
                return CSV_OPEN_QUOTE;
        } else {
            const char *field = at;
            while (at < end && *at != delimiter && !is_line_end(*at))
                at++;
            buffer_add(&record->text, span_between(field, at));
        }
        end_field(record, start);
        if (is_padded && delimiter == ' ') {
            const char *after = skip_spaces(at, end);
            at = after < end && is_line_end(*after) ? after : at;
        }
        record->size = (size_t)(at - text.data);
        if (record->count > MAX_COLUMNS)
            return CSV_TOO_WIDE;
        if (at == end)
            return CSV_NO_LINE_END;
        if (*at != delimiter)
            return is_line_end(*at) ? CSV_OK : CSV_TEXT_AFTER_QUOTE;
    }
}

csv_status csv_read(span text, char delimiter, csv_record *record)
{
    return read_record(text, delimiter, false, record);
}

csv_status csv_read_padded(span text, char delimiter, csv_record *record)
{
    return read_record(text, delimiter, true, record);
}

/* False only if there is none. Every chunk is asked, so the cheapest tests come first. */
static bool may_have_padding(span text, char delimiter, const struct kernel *kernel)
{
    if (span_starts_with(text, SPAN(" ")))
        return true;
    if (delimiter != ' ')
        return span_has(text, ' ') && kernel->has_padded_quote(text, delimiter);
    /* As bytes and with no branch, this loop becomes vector code. */
    const char *bytes = text.data;
    uint8_t found = 0;
    for (size_t i = 1; i < text.size; i++)
        found |= (uint8_t)(((uint8_t)bytes[i - 1] <= ' ') & ((uint8_t)bytes[i] <= ' ') &
                           ((bytes[i - 1] == ' ') | (bytes[i] == ' ')));
    return found;
}

void csv_drop_padding(buffer *records, char delimiter, const struct kernel *kernel)
{
    if (!may_have_padding(buffer_span(records), delimiter, kernel))
        return;
    const char *at = records->data, *const end = at + records->size;
    char *to = records->data;
    while (at < end) {
        const char *const value = at = skip_padding(at, end, delimiter);
        if (delimiter == ' ' && is_line_end(*at) && to > records->data && to[-1] == ' ')
            to--;
        while (at < end && *at == '"') {
            const char *closing = memchr(at + 1, '"', (size_t)(end - at - 1));
            at = closing ? closing + 1 : end;
        }
        while (at < end && *at != delimiter && !is_line_end(*at))
            at++;
        at += at < end;
        memmove(to, value, (size_t)(at - value));
        to += at - value;
    }
    buffer_set_end(records, to);
}

bool csv_has_width(const csv_record *record, size_t width)
{
    for (size_t i = width; i < record->count; i++)
        if (span_trim(csv_field(record, i)).size > 0)
            return false;
    return record->count >= width;
}

span csv_field(const csv_record *record, size_t column)
{
    const extent *places = (const void *)record->extents.data;
    return column < record->count ? buffer_part(&record->text, places[column]) : SPAN("");
}

bool csv_is_numeric(span text)
{
    bool has_digit = false;
    for (size_t i = 0; i < text.size; i++) {
        has_digit |= is_digit(text.data[i]);
        if (!is_digit(text.data[i]) && !span_has(SPAN(" +-.,/"), text.data[i]))
            return false;
    }
    return has_digit;
}

bool csv_has_number(const csv_record *record)
{
    for (size_t i = 0; i < record->count; i++)
        if (csv_is_numeric(csv_field(record, i)))
            return true;
    return false;
}

bool csv_is_numbering(const csv_record *line)
{
    const size_t first = line->count > 1 && span_trim(csv_field(line, 0)).size == 0;
    const size_t base = span_is(span_trim(csv_field(line, first)), "1");
    for (size_t i = first; i < line->count; i++)
        if (!span_is(span_trim(csv_field(line, i)), index_phrase(base + i - first).text))
            return false;
    return true;
}

bool csv_is_grouped_number(const csv_record *line)
{
    for (size_t i = 0; i < line->count; i++) {
        const span group = csv_field(line, i);
        if (!csv_is_numeric(group) || group.size > 3 || (i > 0 && group.size < 3))
            return false;
    }
    return line->count > 1;
}

/* A column may be named with a bare mark, such as #, so there must be more to it. */
bool csv_is_comment(const csv_record *line)
{
    const span text = span_trim(csv_field(line, 0));
    return text.size > 1 &&
           (text.data[0] == '#' || text.data[0] == '%' || span_starts_with(text, SPAN("//")) ||
            span_starts_with(text, SPAN("--")));
}

bool csv_is_sentence(const csv_record *line)
{
    return line->count == 1 ? span_has(csv_field(line, 0), ' ')
                            : span_starts_with(csv_field(line, 1), SPAN(" "));
}

bool csv_is_blank(const csv_record *record)
{
    return span_trim(buffer_span(&record->text)).size == 0;
}

void csv_record_free(csv_record *record)
{
    buffer_free(&record->text);
    buffer_free(&record->extents);
}

void csv_complain(span text, csv_status status, const csv_record *record, location where,
                  problem *why)
{
    static const char advice[] = "close it, and write a quote inside a quoted field as \"\"";
    if (status == CSV_TOO_WIDE) {
        problem_set(why, where, "the row has more than 65,536 columns; check the delimiter");
        return;
    }
    if (status == CSV_NO_LINE_END) {
        problem_set(why, where, "the record is longer than 16 MiB; check that this is a table");
        return;
    }
    const uint64_t end_line = where.line + span_count_line_ends((span){text.data, record->size});
    where.line += span_count_line_ends((span){text.data, record->quote_at});
    span opening = span_from(text, record->quote_at);
    for (size_t i = 0; i < opening.size; i++)
        if (is_line_end(opening.data[i]))
            opening.size = i;
    if (status == CSV_OPEN_QUOTE)
        problem_set(why, where, "the quote that opens %s %s; %s", quoted(opening).text,
                    text.size > MAX_RECORD_SIZE ? "does not close within a record's limit of 16 MiB"
                                                : "never closes",
                    advice);
    else
        problem_set(why, where, "the quote that opens %s %s before its field ends; %s",
                    quoted(opening).text,
                    end_line == where.line ? "is closed" : "meets a quote on a later line", advice);
}

/* The offset just past the last line end in text[start, end), or 0. */
static size_t after_last_line_end(span text, size_t start, size_t end)
{
    while (end > start && !is_line_end(text.data[end - 1]))
        end--;
    return end > start ? end : 0;
}

/* Works backwards, so that it seldom reads more than the last record. An even run of quotes
 * changes nothing. An odd run after a separator, and any spaces, opens or closes a field. An odd
 * run after other text closes a field or is itself text, so what follows it is surely outside
 * quotes. */
size_t csv_whole_records(span text, char delimiter)
{
    size_t candidates[2] = {0, 0};
    unsigned parity = 0;
    for (size_t end = text.size;;) {
        const char *quote = end > 0 ? memrchr(text.data, '"', end) : NULL;
        const size_t run_end = quote ? (size_t)(quote - text.data) + 1 : 0;
        if (candidates[parity] == 0)
            candidates[parity] = after_last_line_end(text, run_end, end);
        if (!quote)
            return candidates[parity];
        for (end = run_end; end > 0 && text.data[end - 1] == '"';)
            end--;
        if ((run_end - end) % 2 == 0)
            continue;
        while (delimiter != ' ' && end > 0 && text.data[end - 1] == ' ')
            end--;
        if (end == 0 || text.data[end - 1] == delimiter || is_line_end(text.data[end - 1]))
            parity ^= 1;
        else if (candidates[parity] != 0)
            return candidates[parity];
        else
            candidates[parity ^ 1] = 0;
    }
}

/* Whether a spreadsheet would run this text. */
static bool is_formula(span text)
{
    double number;
    if (text.size == 0 || !csv_may_be_formula(text.data[0]))
        return false;
    return text.data[0] == '\t' || parse_real(text, true, &number) != PARSE_OK;
}

void csv_add_field(buffer *out, span text, char delimiter, bool escape_formulas)
{
    const bool escape = escape_formulas && is_formula(text);
    /* As bytes and with no branch, this loop becomes vector code. */
    uint8_t quote = escape && delimiter == '\'', has_quote = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char byte = text.data[i];
        quote |= (uint8_t)((byte == delimiter) | (byte == '\n') | (byte == '\r'));
        has_quote |= byte == '"';
    }
    /* A run of spaces is read as one delimiter. */
    quote |= has_quote | (text.size == 0 && delimiter == ' ');
    char *to = buffer_reserve(out, 2 * text.size + 4);
    if (quote)
        *to++ = '"';
    if (escape)
        *to++ = '\'';
    if (!has_quote && text.size > 0)
        to = mempcpy(to, text.data, text.size);
    for (size_t i = 0; has_quote && i < text.size; i++) {
        if (text.data[i] == '"')
            *to++ = '"';
        *to++ = text.data[i];
    }
    if (quote)
        *to++ = '"';
    *to++ = delimiter;
    buffer_set_end(out, to);
}

static bool is_name_letter(char byte)
{
    return (to_lower(byte) >= 'a' && to_lower(byte) <= 'z') || (byte & 0x80) != 0;
}

/* A dash, a slash and brackets with no name before them are left alone, as in +43 (0)1/234-5. */
bool formula_computes(span text)
{
    size_t start = 0;
    while (start < text.size && (text.data[start] == '\t' || text.data[start] == '\r'))
        start++;
    if (start + 1 >= text.size || !csv_may_be_formula(text.data[start]))
        return false;
    const char sign = text.data[start];
    bool has_name = false, computes = sign == '=';
    for (size_t i = start + 1; !computes && i < text.size; i++) {
        const char byte = text.data[i];
        const bool calls = byte == '(' && has_name;
        const bool refers = byte == '|' || (byte == '!' && i + 1 < text.size &&
                                            !span_has(SPAN(" !"), text.data[i + 1]));
        computes = calls || refers || (sign != '@' && span_has(SPAN("+*^&="), byte));
        has_name |= is_name_letter(byte);
    }
    return computes;
}
