#include "engine/unused_variables.h"

#include "job/variables.h"

static bool is_set(const setting *pairs, span name)
{
    for (size_t i = 0; i < pairs->count; i += 2)
        if (span_equals(buffer_span(&pairs->items[i]), name))
            return true;
    return false;
}

void run_check_unused_variables(struct run *run, const settings *flags)
{
    const setting *pairs = settings_get(flags, SET_VARS);
    const buffer *used = &run->used_variables;
    for (size_t i = 0; pairs && i < pairs->count; i += 2) {
        suggestion likely = {.typed = buffer_span(&pairs->items[i])};
        if (variable_is_listed(used, likely.typed))
            continue;
        for (size_t at = 0; at < used->size; at += strlen(used->data + at) + 1)
            if (!is_set(pairs, span_of(used->data + at)))
                suggestion_offer(&likely, used->data + at);
        const phrase complaint =
            phrase_of("--set %s is in no job's paths or name; %s", quoted(likely.typed).text,
                      suggestion_advice(&likely, "write it there as ${NAME}, or remove it").text);
        if (likely.best) {
            problem_set(&run->why, NOWHERE, "%s", complaint.text);
            run->finished = 0;
            return;
        }
        observer_tell(run->options.observer, NOTICE_WARNING, NOWHERE, "%s", complaint.text);
    }
}
