/* A chunk of queries, as keys and texts. Job files, flags and the judge formats all fill these. */
#ifndef JOB_QUERY_LIST_H
#define JOB_QUERY_LIST_H

#include "io/source.h"
#include "query/key.h"

typedef struct {
    extent text;
    int32_t line; /* from the query's */
    key key;
} query_value;

typedef struct {
    uint64_t line;
    key_set keys;
    uint32_t first_value;
    uint8_t value_count;
    uint8_t places[KEY_COUNT - KEY_TO]; /* among its values, of to, op, id and expect */
    extent echo;
    extent fault; /* why it cannot be asked, or empty */
    int32_t fault_line;
} query;

/* A zeroed one is empty and ready. */
typedef struct {
    buffer queries, values;
    buffer echoes; /* "key=value " for the keys up to `to`, which is a report's input column */
    buffer labels; /* the other values, and faults */
} query_list;

typedef struct {
    /* Adds queries to an empty list, or none at the end. False if it sets `why`. */
    bool (*fill)(void *self, query_list *list, problem *why);
    void *self;
    const char *file;     /* NULL for the command line */
    const source *source; /* NULL if it is not read while the job runs */
} query_feed;

static inline size_t query_count(const query_list *self)
{
    return self->queries.size / sizeof(query);
}

static inline const query *query_at(const query_list *self, size_t i)
{
    return (const query *)(const void *)self->queries.data + i;
}

static inline const query_value *query_values(const query_list *self, const query *of)
{
    return (const query_value *)(const void *)self->values.data + of->first_value;
}

static inline size_t query_list_text_size(const query_list *self)
{
    return self->echoes.size + self->labels.size;
}

static inline bool query_list_is_full(const query_list *self)
{
    return query_count(self) >= 1024 || query_list_text_size(self) >= 256 << 10;
}

/* The value of to, op, id or expect; empty if the query has none. */
static inline span query_label(const query_list *self, const query *of, key which)
{
    if (!has_key(of->keys, which))
        return (span){self->labels.data, 0};
    return buffer_part(which == KEY_TO ? &self->echoes : &self->labels,
                       query_values(self, of)[of->places[which - KEY_TO]].text);
}

/* Starts a query, which moves when the next is started. */
static inline query *query_begin(query_list *self, uint64_t line)
{
    query *added = buffer_push(&self->queries, sizeof *added);
    *added = (query){.line = line,
                     .first_value = (uint32_t)(self->values.size / sizeof(query_value)),
                     .echo = {(uint32_t)self->echoes.size, 0}};
    buffer_reserve(&self->echoes, 0);
    buffer_reserve(&self->labels, 0);
    return added;
}

/* Adds a key that the query does not have yet. With NO_KEY it is only echoed. The texts are padded.
 */
static inline void query_add(query_list *self, query *to, key which, span name, span value,
                             int32_t line)
{
    const bool is_echoed = which <= KEY_TO || which == NO_KEY;
    buffer *text = is_echoed ? &self->echoes : &self->labels;
    char *end = buffer_reserve(text, name.size + value.size + 2);
    if (is_echoed) {
        end = copy_padded(end, name);
        *end++ = '=';
    }
    const extent place = {(uint32_t)(end - text->data), (uint32_t)value.size};
    end = copy_padded(end, value);
    *end = ' ';
    buffer_set_end(text, end + is_echoed);
    if (is_echoed)
        to->echo.size = place.start + place.size - to->echo.start;
    if (which == NO_KEY)
        return;
    if (which >= KEY_TO)
        to->places[which - KEY_TO] = to->value_count;
    to->keys |= KEY_BIT(which);
    to->value_count++;
    *(query_value *)buffer_push(&self->values, sizeof(query_value)) =
        (query_value){place, line, which};
}

/* For texts that are not padded, under the key's own name. */
void query_add_named(query_list *self, query *to, key which, span value, int32_t line);

void query_set_fault(query_list *self, query *to, span message, int32_t line);

void query_list_clear(query_list *self);
void query_list_free(query_list *self);

#endif
