/* The fast path for records of plain values. It accepts only what yajl would, and leaves the rest,
 * and every message, to json_parse_record.
 *
 * Rows nearly always repeat their keys, order and spacing. So for each column the scanner remembers
 * the bytes that last led from its value to the next one, such as `,"lon":`, and which column that
 * was. When those bytes come again they are passed with one comparison. */
#include "format/json/records.h"

#include "text/memory.h"
#include "text/utf8.h"
#include "text/word.h"

enum { GUESS_WORDS = 3 };

/* In place of a column, for the closing brace. */
#define OBJECT_END (UNKNOWN_KEY - 1)

struct member_guess {
    uint64_t words[GUESS_WORDS], masks[GUESS_WORDS];
    uint32_t size; /* 0 if there is no guess */
    uint32_t column;
};

static inline const char *skip_space(const char *at, bool may_span_lines)
{
    while (*at == ' ' || *at == '\t' || (may_span_lines && is_line_end(*at)))
        at++;
    return at;
}

/* NULL if there are none. */
static inline const char *skip_digits(const char *at)
{
    if (!is_digit(*at))
        return NULL;
    for (;; at += 8) {
        const uint64_t values = load_word(at) ^ EACH_BYTE('0');
        /* A carry can only mark bytes after the first that is no digit. */
        const uint64_t others = ((values + EACH_BYTE(0x80 - 10)) | values) & EACH_BYTE(0x80);
        if (others != 0)
            return at + lowest_bit(others) / 8;
    }
}

static inline const char *skip_number(const char *at)
{
    at += *at == '-';
    const char *end = skip_digits(at);
    if (!end || (*at == '0' && end > at + 1))
        return NULL;
    if (*end == '.')
        end = skip_digits(end + 1);
    if (end && (*end | 0x20) == 'e')
        end = skip_digits(end + 1 + (end[1] == '+' || end[1] == '-'));
    return end;
}

/* From after the opening quote to the closing one. NULL if an escape or a fault comes first. */
static inline const char *find_closing_quote(const char *at)
{
    for (;;) {
        const uint64_t word = load_word(at);
        /* A borrow can only mark bytes after the first control character. */
        const uint64_t stops = word_find(word, '"') | word_find(word, '\\') |
                               (((word - EACH_BYTE(' ')) | word) & EACH_BYTE(0x80));
        if (stops == 0) {
            at += 8;
            continue;
        }
        at += lowest_bit(stops) / 8;
        if ((uint8_t)*at < 0x80)
            return *at == '"' ? at : NULL;
        uint32_t code_point;
        const size_t size = utf8_decode((span){at, 4}, &code_point);
        if (size == 0)
            return NULL;
        at += size;
    }
}

__attribute__((always_inline)) static inline const char *scan_value(const char *at, field *value)
{
    const char *end;
    if (*at == '"') {
        end = find_closing_quote(at + 1);
        if (end)
            *value = (field){span_between(at + 1, end), FIELD_TEXT};
        return end ? end + 1 : NULL;
    }
    if (*at == 'n') {
        *value = (field){{at, 0}, FIELD_NULL};
        return memcmp(at, "null", 4) == 0 ? at + 4 : NULL;
    }
    if (*at == 't')
        end = memcmp(at, "true", 4) == 0 ? at + 4 : NULL;
    else if (*at == 'f')
        end = memcmp(at, "false", 5) == 0 ? at + 5 : NULL;
    else
        end = skip_number(at);
    if (end)
        *value = (field){span_between(at, end), FIELD_JSON};
    return end;
}

static inline bool guess_fits(const member_guess *guess, const char *at)
{
    uint64_t differences = guess->size == 0;
    for (size_t i = 0; i < GUESS_WORDS; i++)
        differences |= (load_word(at + 8 * i) ^ guess->words[i]) & guess->masks[i];
    return differences == 0;
}

static void remember(member_guess *guess, span lead, uint32_t column)
{
    char mask[sizeof guess->masks] = {0};
    if (lead.size > sizeof mask)
        return;
    memset(mask, 0xff, lead.size);
    for (size_t i = 0; i < GUESS_WORDS; i++) {
        guess->words[i] = load_word(lead.data + 8 * i);
        guess->masks[i] = load_word(mask + 8 * i);
    }
    guess->size = (uint32_t)lead.size;
    guess->column = column;
}

/* Reads up to the next value, or past the object's end, in which case the name's text is NULL. */
static const char *scan_lead(const char *at, bool is_first, bool may_span_lines, span *name)
{
    *name = (span){NULL, 0};
    at = skip_space(at, may_span_lines);
    if (*at != (is_first ? '{' : ','))
        return *at == '}' && !is_first ? at + 1 : NULL;
    at = skip_space(at + 1, may_span_lines);
    const char *end = *at == '"' ? find_closing_quote(at + 1) : NULL;
    if (!end)
        return NULL;
    *name = span_between(at + 1, end);
    at = skip_space(end + 1, may_span_lines);
    return *at == ':' ? skip_space(at + 1, may_span_lines) : NULL;
}

static const char *scan_object(record_block *rows, const char *at, bool may_span_lines)
{
    json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count;
    /* There are two more guesses: for an object's start, and for what follows a late key. */
    if (!self->guesses)
        self->guesses = allocate(width + 2, sizeof *self->guesses);
    member_guess *const guesses = self->guesses, *const first = guesses + width;
    field *values = json_rows_clear_row(rows);
    size_t late_count = 0;
    for (member_guess *guess = first;;) {
        uint32_t column = guess->column;
        span name = {0};
        if (guess_fits(guess, at)) {
            at += guess->size;
        } else {
            const char *lead = at;
            at = scan_lead(at, guess == first, may_span_lines, &name);
            if (!at)
                return NULL;
            column =
                name.data ? json_columns_find(&json_table_of(rows)->columns, name) : OBJECT_END;
            if (column != UNKNOWN_KEY)
                remember(guess, span_between(lead, at), column);
        }
        if (column == OBJECT_END)
            return late_count > 1 && json_rows_find_repeated_late_key(rows) ? NULL : at;
        if (column == UNKNOWN_KEY) {
            late_field *late = buffer_push(&self->late_fields, sizeof *late);
            late->name = name;
            at = scan_value(at, &late->value);
            late_count++;
        } else {
            at = values[column].text.data ? NULL : scan_value(at, &values[column]);
        }
        if (!at) {
            /* The spacing may have grown, which a guess that still fits would never learn. */
            guess->size = 0;
            return NULL;
        }
        guess = column == UNKNOWN_KEY ? first + 1 : guesses + column;
    }
}

static const char *scan_tile_array(record_block *rows, const char *at, bool may_span_lines)
{
    field *values = json_rows_clear_row(rows);
    for (size_t i = 0; i < TILE_ARRAY_SIZE; i++) {
        if (*at != (i == 0 ? '[' : ','))
            return NULL;
        at = scan_value(skip_space(at + 1, may_span_lines), &values[i]);
        if (!at)
            return NULL;
        at = skip_space(at, may_span_lines);
    }
    return *at == ']' ? at + 1 : NULL;
}

const char *json_scan_flat_record(record_block *rows, const char *text, bool may_span_lines)
{
    const json_table *table = json_table_of(rows);
    if (!table->uses_flat_scanner)
        return NULL;
    return table->has_tile_arrays ? scan_tile_array(rows, text, may_span_lines)
                                  : scan_object(rows, text, may_span_lines);
}
