/* This is the serial part of reading an array, so it only follows quotes and brackets, and checks
 * the commas between records. Workers parse the records. The text around a FeatureCollection's
 * array is parsed here, with an empty array in that one's place. When the brackets do not add up,
 * the parser is asked where and why.
 *
 * Each step takes one thing from the text, or takes nothing because that has not all arrived. */
#include "format/json/framer.h"

#include "core/bits.h"
#include "format/csv/csv.h"
#include "format/json/features.h"

/* A chunk and its output stay in the second-level cache. */
enum { CHUNK_SIZE = 128 << 10 };

typedef struct {
    json_framer *framer;
    span text;
    bool is_last;
    buffer *marks;
    size_t at;
} framing;

typedef enum {
    SCAN_CLOSED,
    SCAN_OPEN,        /* at the end of the text */
    SCAN_LINE_END,    /* only if asked for */
    SCAN_FEATURES,    /* just inside a collection's array; only if asked for */
    SCAN_OPEN_STRING, /* at a line end, which no string can hold */
    SCAN_SEPARATOR,   /* at a byte that starts another record, wherever it stands */
    SCAN_TOO_DEEP,
} scan_result;

typedef struct {
    size_t at;
    unsigned depth, closing_depth;
    bool stops_at_line_end, stops_at_features;
} bracket_scan;

size_t json_record_limit(const json_framer *self)
{
    return self->has_features ? MAX_FEATURE_SIZE : MAX_RECORD_SIZE;
}

const char *json_size_complaint(const json_framer *self)
{
    return self->has_features ? "the feature is longer than 256 MiB; simplify it, or split it"
                              : "the record is longer than 16 MiB; check that this is a table";
}

/* From after an opening quote to the closing one, a line end, or the end of the text. */
static const char *skip_string(const char *at, const char *end)
{
    static const bool stops[256] = {
        ['"'] = 1, ['\\'] = 1, ['\n'] = 1, ['\r'] = 1, ['\0'] = 1, [RECORD_SEPARATOR] = 1};
    for (;; at++) {
        while (!stops[(uint8_t)*at])
            at++;
        if (at == end || *at == '"' || is_line_end(*at) || *at == RECORD_SEPARATOR)
            return at;
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
    }
}

static bool ends_with_features_key(span text)
{
    static const span parts[] = {{":", 1}, {"\"features\"", 10}};
    for (size_t i = 0; i < 2; i++) {
        while (text.size > 0 && json_is_space(text.data[text.size - 1]))
            text.size--;
        if (text.size <= parts[i].size ||
            !span_equals(span_from(text, text.size - parts[i].size), parts[i]))
            return false;
        text.size -= parts[i].size;
    }
    return text.data[text.size - 1] != '\\';
}

static scan_result scan_brackets(span text, bracket_scan *scan)
{
    static const bool stops[256] = {['"'] = 1,  ['{'] = 1,  ['}'] = 1,
                                    ['['] = 1,  [']'] = 1,  ['\n'] = 1,
                                    ['\r'] = 1, ['\0'] = 1, [RECORD_SEPARATOR] = 1};
    const char *const end = text.data + text.size;
    for (const char *at = text.data + scan->at;;) {
        while (!stops[(uint8_t)*at])
            at++;
        if (*at == '"' && *(at = skip_string(at + 1, end)) != '"') {
            scan->at = (size_t)(at - text.data);
            return at == end ? SCAN_OPEN : is_line_end(*at) ? SCAN_OPEN_STRING : SCAN_SEPARATOR;
        }
        scan->at = (size_t)(at - text.data);
        if (at == end || (scan->stops_at_line_end && is_line_end(*at)))
            return at == end ? SCAN_OPEN : SCAN_LINE_END;
        if (*at == RECORD_SEPARATOR)
            return SCAN_SEPARATOR;
        const char byte = *at++;
        scan->at++;
        if (byte == '{' || byte == '[') {
            if (++scan->depth > JSON_MAX_NESTING)
                return SCAN_TOO_DEEP;
            if (scan->stops_at_features && scan->depth == 2 && byte == '[' &&
                ends_with_features_key(span_between(text.data, at - 1)))
                return SCAN_FEATURES;
            continue;
        }
        scan->depth -= byte == '}' || byte == ']';
        if (scan->depth == scan->closing_depth)
            return SCAN_CLOSED;
    }
}

size_t json_bracketed_size(span text)
{
    bracket_scan scan = {.stops_at_line_end = true};
    return scan_brackets(text, &scan) == SCAN_CLOSED ? scan.at : 0;
}

static void add_mark(framing *self, size_t start, size_t end, json_mark_kind kind)
{
    *(json_mark *)buffer_push(self->marks, sizeof(json_mark)) =
        (json_mark){{(uint32_t)start, (uint32_t)(end - start)}, kind};
}

/* Always false, as no step follows. */
static bool stop_at(framing *self, size_t offset, const char *fault)
{
    add_mark(self, offset, offset, MARK_FAULT);
    self->framer->fault = phrase_of("%s", fault);
    self->framer->state = FRAME_STOPPED;
    self->at = self->text.size;
    return false;
}

static bool stop_for(framing *self, size_t offset, const char *cause)
{
    const json_outcome outcome = {JSON_MALFORMED, offset, cause};
    return stop_at(self, offset, json_describe_fault(self->text, outcome).text);
}

/* For a value that the scan has not found the end of. It may yet arrive. */
static bool wait_or_stop(framing *self, scan_result result, size_t scanned)
{
    const bool is_too_long = scanned - self->at > json_record_limit(self->framer);
    if (result == SCAN_OPEN && !self->is_last && !is_too_long)
        return false;
    if (self->framer->state != FRAME_AFTER_FEATURES) {
        /* The line end after a string that was cut short is not what is wrong with it. */
        const bool is_at_end =
            self->is_last && json_skip_space(self->text, scanned) == self->text.size;
        const size_t size = scanned - self->at + (result == SCAN_OPEN_STRING && !is_at_end);
        const json_outcome outcome =
            json_parse_first((span){self->text.data + self->at, size}, NULL, NULL);
        if (outcome.status == JSON_MALFORMED)
            return stop_for(self, self->at + outcome.offset, outcome.cause);
    }
    if (is_too_long)
        return stop_at(self, self->at, json_size_complaint(self->framer));
    if (result == SCAN_TOO_DEEP)
        return stop_for(self, scanned - 1, "it is nested more than 64 deep; flatten it");
    return stop_for(self, self->at, "this is never closed; check whether the file is cut short");
}

static bool take_record(framing *self, size_t end, json_mark_kind kind)
{
    if (end - self->at > json_record_limit(self->framer))
        return stop_at(self, self->at, json_size_complaint(self->framer));
    add_mark(self, self->at, end, kind);
    self->framer->follows_block = kind != MARK_LINE;
    self->at = end;
    return true;
}

static void check_collection_members(const json_members *members, problem *why)
{
    size_t arrays = 0;
    for (size_t i = 0; i < members->count; i++) {
        const json_member *each = &members->items[i];
        arrays += span_equals(each->name, SPAN("features"));
        if (span_equals(each->name, SPAN("crs")))
            geojson_check_crs_member(each, why);
        if (span_equals(each->name, SPAN("type")) && !span_is(each->text, "FeatureCollection"))
            problem_set(why, NOWHERE,
                        "an object of type %s has features; make its type FeatureCollection",
                        quoted(each->text).text);
    }
    if (arrays > 1)
        problem_set(why, NOWHERE, "the collection has the key 'features' twice; join the arrays");
}

/* Takes the part of a collection before its features or after them, which the texts complete. */
static bool take_envelope(framing *self, size_t end, span before, span after)
{
    buffer whole = {0};
    json_members members = {0};
    problem why = {0};
    buffer_add(&whole, before);
    buffer_add(&whole, (span){self->text.data + self->at, end - self->at});
    buffer_add(&whole, after);
    const json_outcome outcome = json_members_read(&members, buffer_span(&whole));
    check_collection_members(&members, &why);
    if (outcome.status != JSON_OK)
        stop_for(self, smaller(self->at + outcome.offset - before.size, end), outcome.cause);
    else if (problem_is_set(&why))
        stop_at(self, self->at, buffer_string(&why.text));
    else
        self->at = end;
    problem_free(&why);
    json_members_free(&members);
    buffer_free(&whole);
    return self->framer->state != FRAME_STOPPED;
}

static bool take_collection_end(framing *self)
{
    bracket_scan scan = {.at = self->at, .depth = 1};
    const scan_result result = scan_brackets(self->text, &scan);
    if (result != SCAN_CLOSED)
        return wait_or_stop(self, result, scan.at);
    self->framer->state = FRAME_OUTSIDE;
    self->framer->is_in_collection = false;
    return take_envelope(self, scan.at, SPAN("{\"features\":[]"), SPAN(""));
}

/* Takes a record that is not in brackets. It is no row, and its worker will say why. */
static bool take_bare_text(framing *self, span ends, json_mark_kind kind)
{
    size_t end = self->at + 1;
    while (end < self->text.size && !span_has(ends, self->text.data[end]))
        end++;
    const bool may_go_on = end == self->text.size && !self->is_last &&
                           end - self->at <= json_record_limit(self->framer);
    return !may_go_on && take_record(self, end, kind);
}

static bool take_in_array(framing *self)
{
    json_framer *framer = self->framer;
    const char first = self->text.data[self->at];
    if (first == ']' && framer->state != FRAME_AFTER_COMMA) {
        framer->state = framer->is_in_collection ? FRAME_AFTER_FEATURES : FRAME_OUTSIDE;
        framer->follows_block = true;
        self->at++;
        return true;
    }
    if (framer->state == FRAME_AFTER_ELEMENT) {
        if (first != ',')
            return stop_for(self, self->at, "a comma or ] should be here; add it");
        framer->state = FRAME_AFTER_COMMA;
        self->at++;
        return true;
    }
    if (first == ',' || first == ']' || first == '}')
        return stop_for(self, self->at, "a value should be here; remove the comma or bracket");
    if (first == '{' || first == '[' || first == '"') {
        const unsigned depth = framer->is_in_collection ? 2 : 1;
        bracket_scan scan = {.at = self->at, .depth = depth, .closing_depth = depth};
        const scan_result result = scan_brackets(self->text, &scan);
        if (result != SCAN_CLOSED)
            return wait_or_stop(self, result, scan.at);
        if (!take_record(self, scan.at, MARK_ELEMENT))
            return false;
    } else if (!take_bare_text(self, SPAN(",]\r\n"), MARK_ELEMENT)) {
        return false;
    }
    framer->state = FRAME_AFTER_ELEMENT;
    return true;
}

/* Whether a value that starts here could be part of one that started earlier. */
static bool may_be_nested(span text, size_t at)
{
    while (at > 0 && json_is_space(text.data[at - 1]))
        at--;
    return at > 0 && span_has(SPAN("[,:"), text.data[at - 1]);
}

/* Follows a value that is open at the end of its first line. If the next line starts with a brace,
 * that is either a part of it, or a new record after one that was cut short. It was cut short if it
 * never closes, and the scan is then left at the end of its line. */
static scan_result scan_later_lines(const framing *self, bracket_scan *scan)
{
    const span text = self->text;
    const size_t line_end = scan->at, second = json_skip_space(text, line_end);
    const bool may_be_cut_short = (second == text.size && self->is_last) ||
                                  (text.data[second] == '{' && is_line_end(text.data[second - 1]));
    scan->stops_at_line_end = may_be_cut_short;
    scan_result result = scan_brackets(text, scan);
    while (result == SCAN_LINE_END) {
        scan->at = json_skip_space(text, scan->at);
        if (text.data[scan->at] == '{' && !may_be_nested(text, scan->at))
            break;
        result = scan_brackets(text, scan);
    }
    if (!may_be_cut_short || result == SCAN_CLOSED || result == SCAN_FEATURES ||
        (result == SCAN_OPEN && !self->is_last))
        return result;
    scan->at = line_end;
    return SCAN_LINE_END;
}

static bool take_outside(framing *self)
{
    json_framer *framer = self->framer;
    const span text = self->text;
    const char first = text.data[self->at];
    if (first != '{' && first != '[')
        return framer->follows_block
                   ? stop_for(self, self->at, "more follows the value's end; remove it")
                   : take_bare_text(self, SPAN("\r\n\x1e"), MARK_LINE);
    /* An array of numbers is a record: a tile. */
    const char second = text.data[json_skip_space(text, self->at + 1)];
    if (first == '[' && second != '\0' && second != '-' && !is_digit(second)) {
        framer->state = FRAME_ARRAY_START;
        self->at++;
        return true;
    }
    bracket_scan scan = {
        .at = self->at, .stops_at_line_end = true, .stops_at_features = framer->has_features};
    scan_result result = scan_brackets(text, &scan);
    json_mark_kind kind = MARK_LINE;
    if (result == SCAN_LINE_END) {
        result = scan_later_lines(self, &scan);
        kind = result == SCAN_LINE_END || result == SCAN_SEPARATOR ? MARK_LINE : MARK_ELEMENT;
    }
    if (result == SCAN_FEATURES) {
        framer->state = FRAME_ARRAY_START;
        framer->is_in_collection = true;
        return take_envelope(self, scan.at, SPAN(""), SPAN("]}"));
    }
    const bool is_whole_line =
        kind == MARK_LINE && result != SCAN_TOO_DEEP && (result != SCAN_OPEN || self->is_last);
    return result == SCAN_CLOSED || is_whole_line ? take_record(self, scan.at, kind)
                                                  : wait_or_stop(self, result, scan.at);
}

static bool take_next(framing *self)
{
    const json_frame_state state = self->framer->state;
    const span text = self->text;
    const size_t start = self->at;
    self->at = state == FRAME_OUTSIDE ? json_skip_gap(text, start) : json_skip_space(text, start);
    /* The text may end within a BOM. */
    if (!self->is_last && self->at < text.size &&
        span_starts_with(JSON_BOM, span_from(text, self->at)))
        return false;
    if (self->at < text.size)
        return state == FRAME_OUTSIDE          ? take_outside(self)
               : state == FRAME_AFTER_FEATURES ? take_collection_end(self)
                                               : take_in_array(self);
    if (self->is_last && state != FRAME_OUTSIDE)
        return stop_at(
            self, start,
            self->framer->is_in_collection
                ? "the FeatureCollection is never closed; check whether the file is cut short"
                : "the array is never closed; check whether the file is cut short");
    /* A CR waits for its LF, so that the two count as one line end. */
    self->at -= !self->is_last && self->at > start && text.data[self->at - 1] == '\r';
    return false;
}

size_t json_frame(json_framer *self, span text, bool is_last, buffer *marks)
{
    framing work = {self, text, is_last, marks, 0};
    while (self->state != FRAME_STOPPED && take_next(&work))
        continue;
    return work.at;
}

size_t json_skip_gap(span text, size_t at)
{
    for (;;) {
        at = json_skip_space(text, at);
        if (at < text.size && text.data[at] == RECORD_SEPARATOR)
            at++;
        else if (span_starts_with(span_from(text, at), JSON_BOM))
            at += JSON_BOM.size;
        else
            return at;
    }
}

size_t json_line_size(span text)
{
    size_t size = 0;
    while ((size += strcspn(text.data + size, "\r\n\x1e")) < text.size && text.data[size] == '\0')
        size++;
    return smaller(size, text.size);
}

bool json_ends_record(span text, size_t at)
{
    at += strspn(text.data + at, " \t");
    return at >= text.size || span_has(SPAN("\r\n\x1e{[\xef"), text.data[at]);
}

size_t json_frame_lines(span text)
{
    while (text.size > 0 && !is_line_end(text.data[text.size - 1]))
        text.size--;
    /* Go back to a line that must start a record, which is nearly always the last. */
    size_t at = text.size - (text.size > 0);
    while (at > 0 && !(span_has(SPAN("\r\n\x1e"), text.data[at - 1]) &&
                       span_has(SPAN("{["), text.data[at]) && !may_be_nested(text, at)))
        at--;
    while ((at = json_skip_gap(text, at)) < text.size) {
        const span rest = span_from(text, at);
        const bool has_bracket = rest.data[0] == '{' || rest.data[0] == '[';
        size_t size = has_bracket ? json_bracketed_size(rest) : 0;
        if (size == 0) {
            const json_outcome outcome = json_parse_first(rest, NULL, NULL);
            if (outcome.status == JSON_CUT_SHORT)
                return at;
            size = outcome.status == JSON_OK ? outcome.offset : 0;
        }
        at += size > 0 && json_ends_record(rest, size) ? size : json_line_size(rest);
    }
    return text.size;
}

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
