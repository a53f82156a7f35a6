#include "cli/flag_job.h"

static key_set keys_of(const settings *flags)
{
    key_set keys = 0;
    for (size_t i = 0; i < flags->count; i++)
        if (flags->entries[i].id < KEY_COUNT)
            keys |= KEY_BIT(flags->entries[i].id);
    return keys;
}

bool flags_have_place(const settings *flags)
{
    const setting *named = settings_get(flags, KEY_OP);
    const operation *op = named ? operation_find(span_trim(buffer_span(named->items))) : NULL;
    /* The box of an operation that needs a table is its region, and not a query. */
    if (op && op->needs_table && op->uses & USES_REGION)
        return false;
    return (keys_of(flags) & PLACE_KEYS) != 0 ||
           (settings_get(flags, SET_REGION) && operation_can_ask_of_region(op));
}

bool flag_job_run(struct run *run, const settings *flags)
{
    const job_sources sources = {.flags = flags,
                                 .is_bare = !settings_get(flags, SET_INPUT),
                                 .folders = &run->folders,
                                 .used_variables = &run->used_variables};
    struct job job;
    const bool ok =
        job_prepare(&job, &sources, &run->why) && run_admit(run, &job) && run_job(run, &job, NULL);
    job_free(&job);
    return ok;
}
