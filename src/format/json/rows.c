/* A record of plain values is read by the flat scanner. Any other is read by yajl, which is that
 * scanner's twin, and gives every message. */
#include "format/json/rows.h"

#include "core/bits.h"
#include "format/json/features.h"
#include "text/memory.h"
#include "text/utf8.h"
#include "text/word.h"

#include <stdlib.h>

/* A wide table has fewer rows in a block, so that their values stay in the cache. */
enum { MOST_BLOCK_VALUES = 16384 };

static inline const json_table *table_of(const record_block *rows)
{
    return rows->source->cutter;
}

static void add_size_fault(json_framer *framer, input_chunk *chunk)
{
    framer->fault = phrase_of("%s", json_size_complaint(framer));
    framer->state = FRAME_STOPPED;
    *(json_mark *)buffer_push(&chunk->marks, sizeof(json_mark)) = (json_mark){.kind = MARK_FAULT};
}

/* Returns the size of the chunk's whole records. */
static size_t frame_lines(json_framer *framer, csv_stream *stream, input_chunk *chunk)
{
    if (stream->after_return && chunk->text.size > 0) {
        buffer_drop(&chunk->text, chunk->text.data[0] == '\n');
        buffer_string(&chunk->text);
        stream->after_return = false;
    }
    const span text = buffer_span(&chunk->text);
    const size_t size = stream->source.at_end ? text.size : json_frame_lines(text);
    if (text.size > MAX_RECORD_SIZE && (size == 0 || json_line_size(text) > MAX_RECORD_SIZE)) {
        add_size_fault(framer, chunk);
        return 0;
    }
    if (size > 0)
        stream->after_return = text.data[size - 1] == '\r';
    return size;
}

bool json_rows_cut(table_source *from, input_chunk *chunk, problem *why)
{
    json_table *table = from->cutter;
    json_framer *framer = &table->framer;
    csv_stream *stream = &from->stream;
    /* What is pending may be a huge feature, so it is traded and not copied. */
    const buffer spare = chunk->text;
    chunk->text = stream->pending;
    stream->pending = spare;
    stream->pending.size = chunk->marks.size = 0;
    buffer_string(&chunk->text);
    size_t cut = 0;
    while (framer->state != FRAME_STOPPED) {
        const bool is_last = stream->source.at_end;
        cut = table->has_lines
                  ? frame_lines(framer, stream, chunk)
                  : json_frame(framer, buffer_span(&chunk->text), is_last, &chunk->marks);
        if (cut > 0 || is_last || framer->state == FRAME_STOPPED)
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

/* Where the present row's late fields start, in bytes. */
static inline size_t late_start(const record_block *rows)
{
    const json_rows *self = rows->splitter;
    return rows->count > 0 ? self->late_ends[rows->count - 1] : 0;
}

/* Empties the row, and returns its values. */
static inline field *clear_row(record_block *rows)
{
    json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count;
    field *values = self->values + rows->count * width;
    for (size_t column = 0; column < width; column++)
        values[column].text.data = NULL;
    self->late_fields.size = late_start(rows);
    return values;
}

/* Copies well-formed JSON without the white space between its tokens. Returns the new end. */
static char *copy_compact(char *to, span json)
{
    bool is_in_string = false;
    for (size_t at = 0; at < json.size; at++) {
        const char byte = json.data[at];
        *to = byte;
        to += is_in_string || !json_is_space(byte);
        is_in_string ^= byte == '"';
        if (byte == '\\')
            *to++ = json.data[++at];
    }
    return to;
}

/* What is rewritten is never longer than its source. */
static span rewrite(json_rows *self, span text, bool is_json)
{
    char *start = buffer_reserve(&self->rewritten, self->rewritten.size == 0 ? self->text_size : 0);
    const char *end = is_json ? copy_compact(start, text) : mempcpy(start, text.data, text.size);
    buffer_set_end(&self->rewritten, end);
    return span_between(start, end);
}

/* Text that had escapes is in the members' own buffer, which the next record takes over. */
static span keep_text(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    const bool is_source = (uintptr_t)text.data - (uintptr_t)rows->text.data < self->text_size;
    return is_source ? text : rewrite(self, text, false);
}

static field keep_value(record_block *rows, const json_member *member)
{
    switch (member->type) {
    case JSON_NULL:
        return (field){{member->text.data, 0}, FIELD_NULL};
    case JSON_STRING:
        return (field){keep_text(rows, member->text), FIELD_TEXT};
    case JSON_OBJECT_START:
    case JSON_ARRAY_START:
        return (field){rewrite(rows->splitter, member->text, true), FIELD_JSON};
    default:
        return (field){member->text, FIELD_JSON};
    }
}

static int compare_names(const void *one, const void *other)
{
    const span *a = one, *b = other;
    return a->size != b->size ? (a->size < b->size ? -1 : 1) : memcmp(a->data, b->data, a->size);
}

static size_t list_late_fields(const json_rows *self, size_t row, size_t end,
                               const late_field **values)
{
    const size_t start = row > 0 ? self->late_ends[row - 1] : 0;
    *values = start < end ? (const void *)(self->late_fields.data + start) : NULL;
    return start < end ? (end - start) / sizeof(late_field) : 0;
}

/* One of the row's late keys that is there twice, or NULL. */
static const span *find_repeated_late_key(record_block *rows)
{
    json_rows *self = rows->splitter;
    const late_field *late;
    const size_t count = list_late_fields(self, rows->count, self->late_fields.size, &late);
    if (count < 2)
        return NULL;
    self->scratch.size = 0;
    span *names = buffer_push(&self->scratch, count * sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = late[i].name;
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 1; i < count; i++)
        if (span_equals(names[i - 1], names[i]))
            return &names[i];
    return NULL;
}

/* The flat scanner accepts only what yajl would.
 *
 * Rows nearly always repeat their keys, order and spacing. So for each column the scanner remembers
 * the bytes that last led from its value to the next one, such as `,"lon":`, and which column that
 * was. When those bytes come again they are passed with one comparison. */
enum { GUESS_WORDS = 3 };

/* In place of a column. */
#define OBJECT_END (NO_COLUMN - 1)

typedef struct member_guess {
    uint64_t words[GUESS_WORDS], masks[GUESS_WORDS];
    uint32_t size; /* 0 if there is no guess */
    uint32_t column;
} member_guess;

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

static const char *skip_any_number(const char *at)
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

/* A bit for each of eight bytes that is no digit. */
static inline uint32_t find_non_digits(const char *at)
{
    const uint64_t values = load_word(at) ^ EACH_BYTE('0');
    const uint64_t tops = ((values & EACH_BYTE(0x7f)) + EACH_BYTE(0x80 - 10)) | values;
    return (uint32_t)((tops & EACH_BYTE(0x80)) * UINT64_C(0x0002040810204081) >> 56);
}

/* The next value waits for this one's end, so a short number is measured from one look at it. */
static inline const char *skip_number(const char *at)
{
    enum { SEEN = 16 };
    const unsigned sign = *at == '-';
    const uint32_t others =
        (find_non_digits(at) | find_non_digits(at + 8) << 8 | 3U << SEEN) - sign;
    const unsigned point = lowest_bit(others);
    const unsigned size = at[point] == '.' ? lowest_bit(others & (others - 1)) : point;
    const bool is_odd = (size >= SEEN) | (point == sign) | (size == point + 1) |
                        ((at[sign] == '0') & (point > sign + 1)) | ((at[size] | 0x20) == 'e');
    return __builtin_expect(is_odd, 0) ? skip_any_number(at) : at + size;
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
    for (size_t i = 0; i < GUESS_WORDS; i++) {
        if (((load_word(at + 8 * i) ^ guess->words[i]) & guess->masks[i]) != 0)
            return false;
        if (guess->size <= 8 * (i + 1))
            break;
    }
    return guess->size > 0;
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
    field *values = clear_row(rows);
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
            column = name.data ? name_index_find(&table_of(rows)->columns->keys, name).column
                               : OBJECT_END;
            if (column != NO_COLUMN)
                remember(guess, span_between(lead, at), column);
        }
        if (column == OBJECT_END)
            return late_count > 1 && find_repeated_late_key(rows) ? NULL : at;
        if (column == NO_COLUMN) {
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
        guess = column == NO_COLUMN ? first + 1 : guesses + column;
    }
}

static const char *scan_tile_array(record_block *rows, const char *at, bool may_span_lines)
{
    field *values = clear_row(rows);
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

/* Reads a record that has no escapes, nesting or faults into the row, and returns its end.
 * Otherwise it returns NULL. The text is padded and has a terminator. */
static const char *scan_flat_record(record_block *rows, const char *text, bool may_span_lines)
{
    const json_table *table = table_of(rows);
    if (!table->uses_flat_scanner)
        return NULL;
    return table->form == ROWS_TILES ? scan_tile_array(rows, text, may_span_lines)
                                     : scan_object(rows, text, may_span_lines);
}

/* Moves late fields to the free columns whose names differ only in case. Exact names have had the
 * first choice, so an object may have both `a` and `A`. */
static void place_in_any_case(record_block *rows, field *values)
{
    json_rows *self = rows->splitter;
    size_t kept = late_start(rows);
    for (size_t at = kept; at < self->late_fields.size; at += sizeof(late_field)) {
        const late_field *late = (const void *)(self->late_fields.data + at);
        const size_t column = name_index_find(&table_of(rows)->columns->keys, late->name).column;
        if (column != NO_COLUMN && !values[column].text.data) {
            values[column] = late->value;
            if (!rows->source->keeps_features)
                continue;
        }
        memmove(self->late_fields.data + kept, late, sizeof *late);
        kept += sizeof *late;
    }
    self->late_fields.size = kept;
}

/* Returns false if the column is taken. */
static bool put_member(record_block *rows, field *values, late_field member, bool is_property)
{
    json_rows *self = rows->splitter;
    const name_index *index = &table_of(rows)->columns->keys;
    const bool is_kept_whole = rows->source->keeps_features;
    const size_t column = name_index_find_exact(index, member.name);
    const bool is_free = column == NO_COLUMN || !values[column].text.data;
    if (is_kept_whole ? is_property : column == NO_COLUMN)
        *(late_field *)buffer_push(&self->late_fields, sizeof member) = member;
    if (column != NO_COLUMN && is_free)
        values[column] = member.value;
    return is_free;
}

/* Puts an object's members in the row, and a feature's id if it is given. */
static void put_members(record_block *rows, const json_members *members, const json_member *id,
                        bool is_whole)
{
    json_rows *self = rows->splitter;
    field *values = self->values + rows->count * rows->source->column_count;
    span repeated = {0};
    for (size_t i = 0; i < members->count + (id != NULL); i++) {
        const bool is_own = i < members->count;
        const late_field member = {is_own ? keep_text(rows, members->items[i].name)
                                          : feature_id_name(members),
                                   keep_value(rows, is_own ? &members->items[i] : id)};
        if (!put_member(rows, values, member, is_own))
            repeated = member.name;
    }
    const span *repeated_late = find_repeated_late_key(rows);
    if (repeated_late) {
        repeated = *repeated_late;
        /* It would be repeated in the output too. */
        self->late_fields.size = late_start(rows);
    }
    place_in_any_case(rows, values);
    if (repeated.data && is_whole)
        FAULT_RECORD(rows, rows->count, "the object has the key %s twice; keep one of them",
                     quoted(repeated).text);
}

static void put_feature(record_block *rows, span record, field *values)
{
    json_rows *self = rows->splitter;
    feature_parts parts;
    problem why = {0};
    const bool is_feature = feature_take_apart(record, &self->members, &parts, &why);
    if (is_feature) {
        values[rows->source->column_count - 1] = (field){parts.geometry, FIELD_JSON};
        /* If it has no properties, their place is before its last brace. */
        self->properties_texts[rows->count] =
            parts.properties.data ? parts.properties : (span){record.data + record.size - 1, 0};
    } else {
        FAULT_RECORD(rows, rows->count, "%s", buffer_string(&why.text));
    }
    json_members_read(&self->properties, parts.properties.data ? parts.properties : SPAN("{}"));
    put_members(rows, &self->properties, parts.id, is_feature);
    problem_free(&why);
}

/* Fills the row from the record's members. If those are not all of it, the caller gives the row
 * its fault. */
static void put_record(record_block *rows, span record, bool is_whole)
{
    json_rows *self = rows->splitter;
    const json_members *members = &self->members;
    field *values = clear_row(rows);
    self->properties_texts[rows->count].data = NULL;
    if (table_of(rows)->form == ROWS_FEATURES) {
        if (is_whole)
            put_feature(rows, record, values);
    } else if (table_of(rows)->form == ROWS_TILES) {
        if (members->type == JSON_ARRAY_START && members->count == TILE_ARRAY_SIZE)
            for (size_t i = 0; i < TILE_ARRAY_SIZE; i++)
                values[i] = keep_value(rows, &members->items[i]);
        else if (is_whole)
            FAULT_RECORD(rows, rows->count, "%s is not [x, y, z], as the first row is; write it so",
                         quoted(record).text);
    } else if (members->type == JSON_OBJECT_START) {
        put_members(rows, members, NULL, is_whole);
    } else if (is_whole) {
        FAULT_RECORD(rows, rows->count, "%s is not an object; write a row as {\"key\": value, ...}",
                     quoted(record).text);
    }
}

static location place_in_block(const record_block *rows, const char *at)
{
    return (location){NULL, span_count_line_ends(span_between(rows->text.data, at))};
}

static bool row_has_fault(const record_block *rows)
{
    size_t count;
    const record_fault *faults = records_faults(rows, &count);
    return count > 0 && faults[count - 1].row == rows->count;
}

/* Returns false if the table ends here. */
static bool check_late_keys(record_block *rows, span record)
{
    const json_rows *self = rows->splitter;
    const json_columns *columns = table_of(rows)->columns;
    const late_field *late;
    size_t left = list_late_fields(self, rows->count, self->late_fields.size, &late);
    for (; left > 0 && !row_has_fault(rows); left--, late++) {
        phrase fault;
        const late_key_effect effect = columns->judge_late_key && late->value.kind != FIELD_NULL
                                           ? columns->judge_late_key(columns->context, late, &fault)
                                           : LATE_KEY_PASSES;
        if (rows->source->keeps_features &&
            name_index_find(&columns->keys, late->name).column != NO_COLUMN)
            continue;
        if (effect == LATE_KEY_FAILS_ROW)
            FAULT_RECORD(rows, rows->count, "%s", fault.text);
        else if (effect == LATE_KEY_FAILS_TABLE)
            return fail(&rows->failure, place_in_block(rows, record.data), "%s", fault.text);
        else if (columns->refuses_late_keys)
            return fail(&rows->failure, place_in_block(rows, record.data),
                        "the key %s is not in the first object, and a pipe cannot be read twice "
                        "to give it a column; list the columns that you want in keep (--keep "
                        "NAME,NAME), or read a file",
                        quoted(late->name).text);
    }
    return true;
}

/* Returns false if the table ends here, without the row. */
static inline bool end_row(record_block *rows, span record)
{
    json_rows *self = rows->splitter;
    if (self->late_fields.size > late_start(rows) && !check_late_keys(rows, record))
        return false;
    self->texts[rows->count] = record;
    self->late_ends[rows->count++] = self->late_fields.size;
    return true;
}

/* Adds the record as a row, or sets the block's failure and returns false. */
static bool parse_row(record_block *rows, span record, json_mark_kind kind)
{
    json_rows *self = rows->splitter;
    const json_outcome outcome = json_members_read(&self->members, record);
    if (json_fault_ends_table(outcome.status, kind))
        return fail(&rows->failure, place_in_block(rows, record.data + outcome.offset), "%s",
                    json_describe_fault(record, outcome).text);
    put_record(rows, record, outcome.status == JSON_OK);
    if (outcome.status != JSON_OK)
        FAULT_RECORD(rows, rows->count, "%s", json_describe_fault(record, outcome).text);
    return end_row(rows, record);
}

static bool add_framed_row(record_block *rows, span record, json_mark_kind kind)
{
    const bool is_flat = table_of(rows)->form != ROWS_FEATURES &&
                         scan_flat_record(rows, record.data, true) == record.data + record.size;
    return is_flat ? end_row(rows, record) : parse_row(rows, record, kind);
}

static void split_framed(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    const buffer *chunk = &rows->chunk->text;
    const json_mark *marks = (const void *)rows->chunk->marks.data;
    const size_t mark_count = rows->chunk->marks.size / sizeof *marks;
    if (text.data == chunk->data)
        self->next_mark = 0;
    rows->text = text;
    for (; self->next_mark < mark_count; self->next_mark++) {
        const json_mark mark = marks[self->next_mark];
        const span record = buffer_part(chunk, mark.place);
        const span before = span_between(text.data, record.data);
        if (mark.kind == MARK_FAULT) {
            problem_set(&rows->failure, (location){NULL, span_count_line_ends(before)}, "%s",
                        table_of(rows)->framer.fault.text);
        } else if (rows->count < self->most_rows && add_framed_row(rows, record, mark.kind)) {
            continue;
        }
        rows->text = before;
        break;
    }
    rows->lines = span_count_line_ends(rows->text);
}

/* Adds the valid record that starts the text, however it is laid out, or else its first line as a
 * broken row. Returns the end of what it took, or NULL if the table ends here. */
static const char *add_odd_record(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    const json_outcome outcome = json_members_read_first(&self->members, text);
    if (outcome.status == JSON_OK && json_ends_record(text, outcome.offset)) {
        const span record = {text.data, outcome.offset};
        put_record(rows, record, true);
        if (!end_row(rows, record))
            return NULL;
        rows->lines += span_count_line_ends(record);
        return record.data + record.size;
    }
    span line = {text.data, json_line_size(text)};
    while (json_is_space(line.data[line.size - 1]))
        line.size--;
    return parse_row(rows, line, MARK_LINE) ? line.data + line.size : NULL;
}

static void split_lines(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    const char *at = text.data, *const end = at + text.size;
    while (at < end && rows->count < self->most_rows) {
        const char *start = at + (*at == RECORD_SEPARATOR);
        const char *record_end = scan_flat_record(rows, start, false);
        if (record_end && is_line_end(*record_end)) {
            if (!end_row(rows, span_between(start, record_end)))
                break;
        } else {
            const span rest = span_between(at, end);
            const size_t gap = json_skip_gap(rest, 0);
            const size_t blank_lines = span_count_line_ends((span){at, gap});
            rows->blank += blank_lines;
            rows->lines += blank_lines;
            at += gap;
            if (at == end || !(record_end = add_odd_record(rows, span_from(rest, gap))))
                break;
            record_end += strspn(record_end, " \t");
        }
        at = record_end;
        if (is_line_end(*at)) {
            at += 1 + (at[0] == '\r' && at[1] == '\n');
            rows->lines++;
        }
    }
    rows->text = span_between(text.data, at);
}

static void note_awaited_keys(const record_block *rows)
{
    const json_rows *self = rows->splitter;
    const json_columns *columns = table_of(rows)->columns;
    for (size_t i = 0; i < columns->awaited_count; i++)
        for (size_t row = 0; row < rows->count && !columns->has_come[i]; row++)
            if (self->values[row * rows->source->column_count + columns->first_awaited + i]
                    .text.data)
                columns->has_come[i] = true;
}

void json_rows_split(record_block *rows, span text)
{
    json_rows *self = rows->splitter;
    if (!self->values) {
        const size_t width = larger(rows->source->column_count, 1);
        self->most_rows = smaller(BATCH_ROWS, MOST_BLOCK_VALUES / width + 1);
        self->values = allocate(self->most_rows * width, sizeof *self->values);
    }
    self->rewritten.size = 0;
    self->text_size = text.size;
    if (table_of(rows)->has_lines && rows->chunk->marks.size == 0)
        split_lines(rows, text);
    else
        split_framed(rows, text);
    rows->has_late_fields = late_start(rows) > 0;
    note_awaited_keys(rows);
}

void json_rows_free(void *splitter)
{
    json_rows *self = splitter;
    free(self->values);
    free(self->guesses);
    buffer_free(&self->late_fields);
    buffer_free(&self->rewritten);
    buffer_free(&self->scratch);
    json_members_free(&self->members);
    json_members_free(&self->properties);
}

void json_rows_read_column(record_block *rows, size_t column, bool is_free_text, span *values)
{
    (void)is_free_text;
    const json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count, count = rows->count;
    const span empty = {rows->text.data, 0};
    for (size_t row = 0; row < count; row++) {
        const span text = self->values[row * width + column].text;
        values[row] = text.data ? text : empty;
    }
    size_t fault_count;
    const record_fault *faults = records_faults(rows, &fault_count);
    for (size_t i = 0; i < fault_count; i++)
        values[faults[i].row] = empty;
}

static void add_compact(buffer *out, span json)
{
    buffer_set_end(out, copy_compact(buffer_reserve(out, json.size), json));
}

/* One that WKT cannot express stays JSON. */
static field rewrite_geometry(record_block *rows, span geometry)
{
    buffer *out = &((json_rows *)rows->splitter)->scratch;
    out->size = 0;
    if (table_of(rows)->columns->gives_wkt && geometry_add_wkt(out, geometry))
        return (field){buffer_span(out), FIELD_TEXT};
    out->size = 0;
    add_compact(out, geometry);
    return (field){buffer_span(out), FIELD_JSON};
}

void json_rows_read_row(record_block *rows, size_t row, const uint32_t *columns, size_t count,
                        field *values)
{
    json_rows *self = rows->splitter;
    const size_t width = rows->source->column_count;
    const field *own = self->values + row * width;
    for (size_t i = 0; i < count; i++)
        values[i] =
            own[columns[i]].text.data ? own[columns[i]] : (field){{rows->text.data, 0}, FIELD_NULL};
    /* A geometry can be huge and is seldom written, so it is only now rewritten. */
    for (size_t i = 0; table_of(rows)->form == ROWS_FEATURES && i < count; i++)
        if (columns[i] == width - 1 && values[i].kind != FIELD_NULL)
            values[i] = rewrite_geometry(rows, values[i].text);
}

bool json_rows_read_fields(record_block *rows, size_t column, field *values)
{
    const size_t width = rows->source->column_count, count = rows->count;
    const field *own = ((const json_rows *)rows->splitter)->values + column;
    for (size_t row = 0; row < count; row++, own += width)
        values[row] = own->text.data ? *own : NULL_FIELD;
    return table_of(rows)->form != ROWS_FEATURES;
}

size_t json_rows_read_late_fields(record_block *rows, size_t row, const late_field **values)
{
    const json_rows *self = rows->splitter;
    return list_late_fields(self, row, self->late_ends[row], values);
}

bool json_rows_read_feature(record_block *rows, size_t row, span *before, span *after)
{
    json_rows *self = rows->splitter;
    const span record = self->texts[row], properties = self->properties_texts[row];
    if (!properties.data)
        return false;
    const span geometry = self->values[(row + 1) * rows->source->column_count - 1].text;
    const bool is_bare = geometry.data == record.data;
    buffer *out = &self->scratch;
    out->size = 0;
    buffer_add(out, is_bare ? SPAN("{\"type\":\"Feature\",\"geometry\":") : SPAN(""));
    add_compact(out, is_bare ? record : span_between(record.data, properties.data));
    buffer_add(out, properties.size == 0 ? SPAN(",\"properties\":") : SPAN(""));
    const size_t size = out->size;
    add_compact(out, span_between(properties.data + properties.size, record.data + record.size));
    *before = (span){out->data, size};
    *after = span_from(buffer_span(out), size);
    return true;
}

span json_rows_text(const record_block *rows, size_t row)
{
    const json_rows *self = rows->splitter;
    return self->texts[row];
}

uint64_t json_rows_line(const record_block *rows, size_t row)
{
    return span_count_line_ends(span_between(rows->text.data, json_rows_text(rows, row).data));
}
