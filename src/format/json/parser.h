/* JSON as a run of events, read by yajl. This defines what quadbatch takes for JSON, and is the
 * twin that faster scanners are tested against. It keeps no state, so any thread may call it. */
#ifndef FORMAT_JSON_PARSER_H
#define FORMAT_JSON_PARSER_H

#include "text/problem.h"

enum { JSON_MAX_NESTING = 64 };

typedef enum {
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_KEY,
    JSON_OBJECT_START,
    JSON_OBJECT_END,
    JSON_ARRAY_START,
    JSON_ARRAY_END,
} json_event_type;

typedef struct {
    json_event_type type;
    unsigned depth; /* how many objects and arrays are around it; a bracket's own is not counted */
    span source;    /* the token, within the text that is being parsed */
    /* A string or key without its quotes and escapes, which is valid UTF-8 and lasts only for the
     * call. For anything else it is the source, so a number keeps its digits. */
    span text;
} json_event;

/* Returns false to stop the parse. */
typedef bool json_handler(void *context, const json_event *event);

typedef enum {
    JSON_OK,
    JSON_STOPPED,   /* by the handler */
    JSON_BAD_TEXT,  /* well formed, but a string is not Unicode; no events came from there on */
    JSON_CUT_SHORT, /* the text ends before the value does */
    JSON_MALFORMED,
    JSON_TOO_DEEP,
} json_status;

typedef struct {
    json_status status;
    size_t offset;     /* of the fault; with JSON_OK, of the value's end */
    const char *cause; /* of a fault in the text: "what is wrong; what to do". Otherwise NULL */
} json_outcome;

/* Must succeed before anything is parsed. `purpose` starts the message: "reading JSON". */
bool json_parser_load(const char *purpose, location where, problem *why);

/* Parses text that is one value, with any white space around it. The handler may be NULL. */
json_outcome json_parse(span text, json_handler *handler, void *context);

/* The same for the value that starts the text, whatever follows it. */
json_outcome json_parse_first(span text, json_handler *handler, void *context);

/* Words a fault in the text: "the JSON is broken at 'NaN, "lon": 3}': NaN and Infinity ...". */
phrase json_describe_fault(span text, json_outcome outcome);

/* A member of an object, or an element of an array. */
typedef struct {
    span name;            /* empty in an array */
    span text;            /* a string's contents, or else the value's whole source */
    json_event_type type; /* of the value's first token */
} json_member;

/* A zeroed one is ready, and it may be reused. Its spans point into the text that was read, or into
 * `decoded` if they had escapes, and last until the next read. */
typedef struct {
    json_event_type type; /* of the first token of the whole value */
    const json_member *items;
    size_t count;
    buffer list, decoded;
} json_members;

/* Reads text that is one value. After a fault, the members that came whole before it are listed. */
json_outcome json_members_read(json_members *self, span text);

/* The same for the value that starts the text, whatever follows it. */
json_outcome json_members_read_first(json_members *self, span text);

/* The first member of this name, or NULL. */
const json_member *json_members_find(const json_members *self, span name);

void json_members_free(json_members *self);

static inline bool json_is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* The offset of the first byte from `at` on that is not white space, or the text's size. */
static inline size_t json_skip_space(span text, size_t at)
{
    while (at < text.size && json_is_space(text.data[at]))
        at++;
    return at;
}

#endif
