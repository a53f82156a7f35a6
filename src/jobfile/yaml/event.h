#ifndef JOBFILE_YAML_EVENT_H
#define JOBFILE_YAML_EVENT_H

#include "text/span.h"

#include <stdint.h>

typedef enum {
    EVENT_SCALAR,
    EVENT_LIST,
    EVENT_MAPPING,
    EVENT_CLOSE, /* of a list or a mapping */
    EVENT_DOCUMENT,
    EVENT_DOCUMENT_END,
    EVENT_END,
} event_type;

typedef struct {
    event_type type;
    bool is_plain;  /* a scalar with no quotes and no tag */
    bool is_block;  /* a collection laid out by indentation */
    bool is_direct; /* as it stands in the text, and not part of an anchor */
    uint64_t line;
    size_t column;
    span text; /* of a scalar, until the next event */
} event;

static inline bool event_opens(const event *self)
{
    return self->type == EVENT_LIST || self->type == EVENT_MAPPING;
}

static inline bool is_null_word(span text)
{
    return text.size == 0 || span_equals(text, SPAN("~")) || span_is(text, "null");
}

static inline bool event_is_null(const event *self)
{
    return self->type == EVENT_SCALAR && self->is_plain && is_null_word(self->text);
}

#endif
