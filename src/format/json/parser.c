/* yajl checks the grammar and undoes escapes. Three things are added here. Each token's place is
 * worked out from the end of the one before. Nesting is limited. And strings are checked, because
 * yajl lets overlong UTF-8 through and turns half a surrogate pair into another character. */
#include <config.h>

#include "format/json/parser.h"

#include "io/shared_library.h"
#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

#ifdef HAVE_YAJL

#include <yajl/yajl_parse.h>

#define YAJL_FUNCTIONS(F)                                                                          \
    F(yajl_alloc)                                                                                  \
    F(yajl_config)                                                                                 \
    F(yajl_parse)                                                                                  \
    F(yajl_complete_parse)                                                                         \
    F(yajl_get_bytes_consumed)                                                                     \
    F(yajl_get_error)                                                                              \
    F(yajl_free_error)                                                                             \
    F(yajl_free)
SHARED_LIBRARY(yajl, YAJL_FUNCTIONS, "libyajl.so.2", "libyajl2");

typedef struct {
    yajl_handle handle;
    span text;
    json_handler *handler;
    void *context;
    size_t token_end; /* of the last event */
    unsigned depth;
    json_outcome outcome;
} json_parser;

bool json_parser_load(const char *purpose, location where, problem *why)
{
    return shared_library_load(&yajl_library, purpose, where, why);
}

static size_t next_token_start(const json_parser *self)
{
    const size_t at = json_skip_space(self->text, self->token_end);
    if (at < self->text.size && (self->text.data[at] == ',' || self->text.data[at] == ':'))
        return json_skip_space(self->text, at + 1);
    return at;
}

static int send_event(json_parser *self, json_event_type type, span source, span text)
{
    const size_t start = (size_t)(source.data - self->text.data);
    self->token_end = start + source.size;
    if (!self->handler || self->outcome.status != JSON_OK ||
        self->handler(self->context, &(json_event){type, self->depth, source, text}))
        return true;
    self->outcome = (json_outcome){JSON_STOPPED, start, NULL};
    return false;
}

static int send_token(json_parser *self, json_event_type type, size_t size)
{
    const span source = {self->text.data + next_token_start(self), size};
    return send_event(self, type, source, source);
}

/* Which half of a surrogate pair the text starts with the escape of: 1, 2, or 0 for neither. */
static unsigned surrogate_half(span text)
{
    if (text.size < 6 || !span_starts_with(text, SPAN("\\u")) || to_lower(text.data[2]) != 'd')
        return 0;
    const char digit = to_lower(text.data[3]);
    return digit >= 'c' ? 2 : digit >= '8';
}

/* The size of the character or escape that starts a well-formed string's source, or 0 if it is not
 * Unicode. The digits of an escape are left to count as characters. */
static size_t character_size(span source)
{
    uint32_t code_point;
    if (source.data[0] != '\\')
        return (uint8_t)source.data[0] < 0x80 ? 1 : utf8_decode(source, &code_point);
    const unsigned half = surrogate_half(source);
    return half == 0 ? 2 : half == 1 && surrogate_half(span_from(source, 6)) == 2 ? 12 : 0;
}

static int send_string(json_parser *self, json_event_type type, const unsigned char *text,
                       size_t size)
{
    const size_t start = next_token_start(self);
    const span source = {self->text.data + start,
                         yajl.yajl_get_bytes_consumed(self->handle) - start};
    for (size_t at = 0, step; at < source.size && self->outcome.status == JSON_OK; at += step) {
        step = character_size(span_from(source, at));
        if (step == 0)
            self->outcome = (json_outcome){
                JSON_BAD_TEXT, start,
                source.data[at] == '\\'
                    ? "a \\u escape is half of a surrogate pair; add its other half, or remove it"
                    : "the text is not UTF-8; convert the file, with iconv for example"};
    }
    return send_event(self, type, source, (span){(const char *)text, size});
}

static int open_container(json_parser *self, json_event_type type)
{
    if (self->depth == JSON_MAX_NESTING) {
        self->outcome = (json_outcome){JSON_TOO_DEEP, next_token_start(self),
                                       "it is nested more than 64 deep; flatten it"};
        return false;
    }
    const int goes_on = send_token(self, type, 1);
    self->depth++;
    return goes_on;
}

static int close_container(json_parser *self, json_event_type type)
{
    self->depth--;
    return send_token(self, type, 1);
}

static int on_null(void *self)
{
    return send_token(self, JSON_NULL, strlen("null"));
}

static int on_boolean(void *self, int value)
{
    return send_token(self, JSON_BOOLEAN, strlen(value ? "true" : "false"));
}

static int on_number(void *self, const char *digits, size_t size)
{
    (void)digits;
    return send_token(self, JSON_NUMBER, size);
}

static int on_string(void *self, const unsigned char *text, size_t size)
{
    return send_string(self, JSON_STRING, text, size);
}

static int on_key(void *self, const unsigned char *text, size_t size)
{
    return send_string(self, JSON_KEY, text, size);
}

static int on_object_start(void *self)
{
    return open_container(self, JSON_OBJECT_START);
}

static int on_object_end(void *self)
{
    return close_container(self, JSON_OBJECT_END);
}

static int on_array_start(void *self)
{
    return open_container(self, JSON_ARRAY_START);
}

static int on_array_end(void *self)
{
    return close_container(self, JSON_ARRAY_END);
}

static void *resize_block(void *context, void *block, size_t size)
{
    (void)context;
    return reallocate(block, size, 1);
}

static void *allocate_block(void *context, size_t size)
{
    return resize_block(context, NULL, size);
}

static void free_block(void *context, void *block)
{
    (void)context;
    free(block);
}

/* Habits from other languages are told by the token, and the rest by a part of yajl's message. */
static const char *plain_cause(span token, span message)
{
    static const char not_finite[] = "NaN and Infinity are not JSON; write null";
    static const char capitals[] = "true, false and null are lower case; write them so";
    static const char quotes[] = "text needs straight double quotes; write \"text\"";
    static const char comment[] = "JSON has no comments; remove it";
    static const char number[] = "a number is malformed; write it as in -0.5 or 1e3";
    static const char escape[] = "a backslash starts no known escape; write a backslash as \\\\";
    static const char *const by_token[][2] = {
        {"NaN", not_finite}, {"nan", not_finite}, {"Inf", not_finite}, {"-Inf", not_finite},
        {"True", capitals},  {"False", capitals}, {"None", capitals},  {"NULL", capitals},
        {"'", quotes},       {"\u201c", quotes},  {"/", comment},      {"#", comment},
        {".", number},       {"+", number}};
    static const char *const by_message[][2] = {
        {"inside a string", escape},
        {"non-hex", escape},
        {"inside string", "a string holds a line end or a control character; close the string, "
                          "or write an escape such as \\n"},
        {"malformed number", number},
        {"invalid object key", "a key in double quotes should be here; add it, or remove the "
                               "comma before"},
        {"separated by a colon", "a colon should follow the key; add it"},
        {"inside map", "a comma or } should be here; check the quotes and commas before it, and "
                       "that no number starts with 0"},
        {"after array element", "a comma or ] should be here; check the quotes and commas before "
                                "it, and that no number starts with 0"},
        {"unallowed token", "a value should be here; add it, or remove the comma before"}};
    for (size_t i = 0; i < COUNT_OF(by_token); i++)
        if (span_starts_with(token, span_of(by_token[i][0])))
            return by_token[i][1];
    for (size_t i = 0; i < COUNT_OF(by_message); i++)
        if (span_contains(message, span_of(by_message[i][0])))
            return by_message[i][1];
    return "this is no JSON value; put text and keys in double quotes";
}

static json_outcome syntax_fault(const json_parser *self)
{
    const size_t start = next_token_start(self);
    unsigned char *message = yajl.yajl_get_error(self->handle, false, NULL, 0);
    const char *cause = plain_cause(span_from(self->text, start), span_of((const char *)message));
    yajl.yajl_free_error(self->handle, message);
    return (json_outcome){JSON_MALFORMED, start, cause};
}

json_outcome json_parse_first(span text, json_handler *handler, void *context)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object_start,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array_start,
        .yajl_end_array = on_array_end,
    };
    yajl_alloc_funcs memory = {allocate_block, resize_block, free_block, NULL};
    json_parser self = {.text = text, .handler = handler, .context = context};
    self.handle = yajl.yajl_alloc(&callbacks, &memory, &self);
    yajl.yajl_config(self.handle, yajl_dont_validate_strings, 1);
    yajl.yajl_config(self.handle, yajl_allow_trailing_garbage, 1);
    const yajl_status status =
        yajl.yajl_parse(self.handle, (const unsigned char *)text.data, text.size);
    if (status == yajl_status_error)
        self.outcome = syntax_fault(&self);
    else if (status == yajl_status_ok &&
             (self.depth > 0 || yajl.yajl_complete_parse(self.handle) == yajl_status_error))
        self.outcome = (json_outcome){JSON_CUT_SHORT, text.size,
                                      "it ends too soon; close its quotes and brackets"};
    else if (self.outcome.status == JSON_OK)
        self.outcome.offset = self.token_end;
    yajl.yajl_free(self.handle);
    return self.outcome;
}

#else

bool json_parser_load(const char *purpose, location where, problem *why)
{
    return shared_library_refuse("libyajl-dev", purpose, where, why);
}

json_outcome json_parse_first(span text, json_handler *handler, void *context)
{
    (void)text, (void)handler, (void)context;
    abort(); /* json_parser_load has refused */
}

#endif

json_outcome json_parse(span text, json_handler *handler, void *context)
{
    const json_outcome outcome = json_parse_first(text, handler, context);
    const size_t rest = json_skip_space(text, outcome.offset);
    if (outcome.status == JSON_OK && rest < text.size)
        return (json_outcome){JSON_MALFORMED, rest, "more follows the value's end; remove it"};
    return outcome;
}

phrase json_describe_fault(span text, json_outcome outcome)
{
    enum { SHOWN_SIZE = 24 };
    if (outcome.offset == text.size)
        return phrase_of("the JSON is broken: %s", outcome.cause);
    const span rest = span_from(text, outcome.offset);
    size_t size = 0;
    /* Going a little further keeps a character whole. */
    while (size < rest.size && !is_line_end(rest.data[size]) &&
           (size < SHOWN_SIZE || (size < SHOWN_SIZE + 3 && (rest.data[size] & 0xc0) == 0x80)))
        size++;
    return phrase_of("the JSON is broken at %s: %s", quoted((span){rest.data, size}).text,
                     outcome.cause);
}

typedef struct {
    json_members *members;
    size_t text_size;
    json_member next;
} member_reader;

static span keep_string(member_reader *self, const json_event *event)
{
    buffer *decoded = &self->members->decoded;
    /* Every escape is longer than what it stands for. So this has none, and the buffer's first
     * reservation is enough for it never to move. */
    if (event->text.size + 2 == event->source.size)
        return (span){event->source.data + 1, event->text.size};
    if (decoded->size == 0)
        buffer_reserve(decoded, self->text_size);
    buffer_add(decoded, event->text);
    return span_from(buffer_span(decoded), decoded->size - event->text.size);
}

static bool take_event(void *context, const json_event *event)
{
    member_reader *self = context;
    const json_event_type type = event->type;
    const bool is_end = type == JSON_OBJECT_END || type == JSON_ARRAY_END;
    if (event->depth == 0 && !is_end)
        self->members->type = type;
    if (event->depth != 1)
        return true;
    if (type == JSON_KEY) {
        self->next.name = keep_string(self, event);
        return true;
    }
    if (is_end) {
        self->next.text = span_between(self->next.text.data, event->source.data + 1);
    } else {
        self->next.type = type;
        self->next.text = type == JSON_STRING ? keep_string(self, event) : event->source;
    }
    if (type != JSON_OBJECT_START && type != JSON_ARRAY_START)
        *(json_member *)buffer_push(&self->members->list, sizeof(json_member)) = self->next;
    return true;
}

static json_outcome read_members(json_members *self, span text, bool is_all)
{
    member_reader reader = {self, text.size, {.name = SPAN("")}};
    self->type = JSON_NULL;
    self->list.size = self->decoded.size = 0;
    const json_outcome outcome =
        (is_all ? json_parse : json_parse_first)(text, take_event, &reader);
    self->items = (const void *)self->list.data;
    self->count = self->list.size / sizeof(json_member);
    return outcome;
}

json_outcome json_members_read(json_members *self, span text)
{
    return read_members(self, text, true);
}

json_outcome json_members_read_first(json_members *self, span text)
{
    return read_members(self, text, false);
}

const json_member *json_members_find(const json_members *self, span name)
{
    for (size_t i = 0; i < self->count; i++)
        if (span_equals(self->items[i].name, name))
            return &self->items[i];
    return NULL;
}

void json_members_free(json_members *self)
{
    buffer_free(&self->list);
    buffer_free(&self->decoded);
}
