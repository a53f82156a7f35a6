/* libyaml's events, with aliases and merges resolved and the limits enforced. */
#ifndef JOBFILE_YAML_EVENTS_H
#define JOBFILE_YAML_EVENTS_H

#include "jobfile/yaml/yaml_input.h"
#include "text/span.h"

#include <stdint.h>
#include <yaml.h>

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

enum { MAX_NESTING = 32 };

typedef struct anchor anchor;

/* A zeroed one is empty and ready. */
typedef struct {
    buffer tape;
    void *names;
    anchor *open[MAX_NESTING + 1];
    size_t open_count;
    size_t spent;     /* of the limit on anchored data */
    size_t next, end; /* of the replay */
} anchors;

/* Where the reading of a YAML text has got to. */
typedef struct {
    yaml_input input;
    yaml_parser_t parser;
    yaml_event_t raw;
    anchors anchors;

    event now;
    event open[MAX_NESTING];       /* the collections that it is inside, or starts */
    uint64_t numbers[MAX_NESTING]; /* of those, in the order that they were opened, from 1 */
    uint64_t opened;
    size_t depth;
    uint64_t long_quote_line; /* where it began, if it is a quoted scalar of several lines */

    /* Events that are to be given again, each an `event` and then its text */
    buffer remembered;
    size_t next_remembered;
    bool is_remembering;

    uint64_t size;       /* of all the events so far, as expanded */
    uint64_t query_line; /* of the query that is being read, or 0 */
    uint64_t query_start;
} events;

static inline location events_place(const events *self, uint64_t line)
{
    return (location){self->input.name, line};
}

/* It must not move while it is open. The source stays the caller's. */
void events_open(events *self, source *text, size_t read_size);

/* For a text that stands at this line of a file. */
void events_open_text(events *self, span text, location where);

void events_close(events *self);

bool events_next(events *self, problem *why);

/* Goes to the first node of the next document that is not empty, or to the end. */
bool events_find_document(events *self, problem *why);

/* To look ahead from a document's first node, and come back to it. */
void events_remember(events *self);
void events_rewind(events *self);

/* Goes to the last event of the node that the current one starts. */
bool events_skip_node(events *self, problem *why);

/* Goes from the start of a pair's name to the last event of its value. */
bool events_skip_pair(events *self, problem *why);

/* Goes to the name of the next pair in the mapping that is open at `depth`, or in one that it
 * merges with <<. *mapping numbers the one that the pair is written in. The caller reads on to the
 * value's last event. Returns false after the last pair; that is an error only if `why` is set. */
bool events_next_pair(events *self, size_t depth, uint64_t *mapping, problem *why);

typedef enum { CLAIM_WINS, CLAIM_LOSES, CLAIM_REPEATS } claim;

/* Whether a pair gives its name a value. *owner is the mapping that last did, or 0. A mapping's own
 * pairs beat those that it merges, and an earlier merge beats a later. */
claim claim_name(uint64_t *owner, uint64_t mapping);

/* For a document that is neither a mapping nor a list. */
void explain_not_a_job(const events *self, span start, problem *why);

#endif
