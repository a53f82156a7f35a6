#include "run/unused_variables.h"

#include "job/variables.h"

void warn_of_unused_variables(const settings *flags, const buffer *used, const observer *to)
{
    const setting *pairs = settings_get(flags, SET_VARS);
    for (size_t i = 0; pairs && i < pairs->count; i += 2) {
        suggestion likely = {.typed = buffer_span(&pairs->items[i])};
        if (variable_is_listed(used, likely.typed))
            continue;
        for (size_t at = 0; at < used->size; at += strlen(used->data + at) + 1)
            suggestion_offer(&likely, used->data + at);
        observer_tell(to, NOTICE_WARNING, NOWHERE, "--set %s is in no job's paths or name; %s",
                      quoted(likely.typed).text,
                      suggestion_advice(&likely, "write it there as ${NAME}, or remove it").text);
    }
}
