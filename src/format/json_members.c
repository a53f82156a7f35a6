#include "format/json_members.h"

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
