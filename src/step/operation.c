#include "step/operation.h"

#define ADDRESS(name) &name##_operation,
const operation *const operations[] = {EACH_OPERATION(ADDRESS) NULL};

const operation *operation_find(span name)
{
    for (const operation *const *each = operations; *each; each++)
        if (span_is(name, (*each)->name) ||
            ((*each)->other_name && span_is(name, (*each)->other_name)))
            return *each;
    return NULL;
}

phrase operation_advice(span name)
{
    suggestion likely = {.typed = name};
    buffer names = {0};
    if (span_is_among(span_trim(name), "lookup lookups"))
        return phrase_of("did you mean '%s'?", zorder_operation.name);
    for (const operation *const *each = operations; *each; each++) {
        suggestion_offer(&likely, (*each)->name);
        buffer_add_listed(&names, (*each)->name);
    }
    const phrase all = phrase_of("use one of %s", buffer_string(&names));
    buffer_free(&names);
    return suggestion_advice(&likely, all.text);
}

key_set operation_keys(const operation *self, const notation *from)
{
    key_set keys = self->keys | KEY_BIT(KEY_DEPTH) | KEY_BIT(KEY_MAX_CELLS) | KEY_BIT(KEY_OP) |
                   KEY_BIT(KEY_ID) | (self->needs_table ? 0 : KEY_BIT(KEY_EXPECT));
    for (const notation *const *each = operation_inputs_with(self, from != NULL); *each; each++)
        if (!from || *each == from)
            keys |= (*each)->keys | (*each)->options;
    return keys;
}
