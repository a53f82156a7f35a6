/* The members of one JSON object, or the elements of one array, by json_parser. */
#ifndef FORMAT_JSON_MEMBERS_H
#define FORMAT_JSON_MEMBERS_H

#include "format/json_parser.h"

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

#endif
