#include "job/variables.h"

/* A short text could otherwise name a long value any number of times. */
enum { MAX_FILLED_SIZE = 1 << 20 };

/* The pairs are searched from the end, so that the last --set of a name counts. */
static const buffer *find_value(const variables *self, span name)
{
    for (size_t i = 0; i < VARIABLE_SOURCES; i++) {
        const setting *pairs = self->sources[i];
        for (size_t end = pairs ? pairs->count : 0; end >= 2; end -= 2)
            if (span_equals(buffer_span(&pairs->items[end - 2]), name))
                return &pairs->items[end - 1];
    }
    return NULL;
}

static bool refuse_unset(const variables *self, const setting *owner, span name, problem *why)
{
    suggestion likely = {.typed = name};
    for (size_t i = 0; i < VARIABLE_SOURCES; i++)
        for (size_t at = 0; self->sources[i] && at < self->sources[i]->count; at += 2)
            suggestion_offer(&likely, self->sources[i]->items[at].data);
    return fail(why, owner->where,
                "%s has the variable %s, which is not set; give it a value with --set NAME=VALUE "
                "or under vars%s",
                setting_describe(owner->id).name, quoted(name).text,
                likely.best ? phrase_of(", or write %s", quoted(span_of(likely.best)).text).text
                            : "");
}

bool variable_is_listed(const buffer *used, span name)
{
    span each;
    for (span rest = buffer_span(used); rest.size > 0 && span_split(&rest, '\0', &each);)
        if (span_equals(each, name))
            return true;
    return false;
}

static void note_use(const variables *self, span name)
{
    /* The list is only for judging the flags, and is searched at each use. */
    if (!self->used || !self->sources[0] || variable_is_listed(self->used, name))
        return;
    buffer_add(self->used, name);
    buffer_add_byte(self->used, '\0');
}

bool variables_fill(const variables *self, const setting *owner, span text, buffer *out,
                    problem *why)
{
    const char *const key_name = setting_describe(owner->id).name;
    span rest = text;
    for (const char *start; (start = memmem(rest.data, rest.size, "${", 2));) {
        buffer_add(out, span_between(rest.data, start));
        rest = span_between(start + 2, text.data + text.size);
        span name;
        if (!span_has(rest, '}') || !span_split(&rest, '}', &name))
            return fail(why, owner->where, "%s %s has a ${ that is not closed; add }", key_name,
                        quoted(text).text);
        const buffer *value = find_value(self, name);
        if (!value)
            return refuse_unset(self, owner, name, why);
        note_use(self, name);
        buffer_add(out, buffer_span(value));
        if (out->size > MAX_FILLED_SIZE)
            return fail(why, owner->where,
                        "%s is longer than 1 MiB with its variables filled in; shorten it",
                        key_name);
    }
    buffer_add(out, rest);
    return true;
}
