#include "jobfile/json_text.h"

#include "text/json_string.h"

/* A number keeps its digits. Whoever reads the JSON says if it is misspelt. */
static void add_scalar(buffer *out, const event *scalar)
{
    const span text = scalar->text;
    if (event_is_null(scalar))
        buffer_add(out, SPAN("null"));
    else if (scalar->is_plain && (is_digit(text.data[0]) || text.data[0] == '-'))
        buffer_add(out, text);
    else
        json_add_string(out, text);
}

typedef struct {
    events *from;
    buffer *out;
    size_t count;
} object_writer;

static bool add_member(void *context, uint64_t mapping, problem *why)
{
    (void)mapping;
    object_writer *self = context;
    buffer_add(self->out, (span){",", self->count++ > 0});
    json_add_string(self->out, self->from->now.text);
    buffer_add_byte(self->out, ':');
    return events_skip_node(self->from, why) && events_next(self->from, why) &&
           json_text_add_node(self->from, self->out, why);
}

/* The limit on YAML's nesting bounds the recursion. */
bool json_text_add_node(events *from, buffer *out, problem *why)
{
    if (from->now.type == EVENT_SCALAR) {
        add_scalar(out, &from->now);
        return true;
    }
    const bool is_mapping = from->now.type == EVENT_MAPPING;
    buffer_add_byte(out, is_mapping ? '{' : '[');
    if (is_mapping)
        events_read_pairs(from, add_member, &(object_writer){from, out, 0}, why);
    for (size_t i = 0; !is_mapping && events_next(from, why) && from->now.type != EVENT_CLOSE;
         i++) {
        buffer_add(out, (span){",", i > 0});
        if (!json_text_add_node(from, out, why))
            return false;
    }
    buffer_add_byte(out, is_mapping ? '}' : ']');
    return !problem_is_set(why);
}
