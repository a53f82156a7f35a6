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
    return (keys_of(flags) & PLACE_KEYS) != 0;
}

typedef struct {
    const settings *flags;
    key_set keys; /* those yet to be given */
} flag_query;

/* A flag's list has commas between its items, but those inside a polygon's brackets are its own. */
static span join_with_spaces(span list, buffer *joined)
{
    int depth = 0;
    for (size_t i = 0; i < list.size; i++) {
        const char byte = list.data[i];
        depth += (byte == '(') - (byte == ')');
        buffer_add_byte(joined, (char)(byte == ',' && depth == 0 ? ' ' : byte));
    }
    return buffer_span(joined);
}

static bool fill_query(void *feed, query_list *list, problem *why)
{
    (void)why;
    flag_query *self = feed;
    key keys[KEY_COUNT];
    span values[KEY_COUNT];
    size_t count = 0;
    buffer expected = {0};
    for (; take_key(&self->keys, &keys[count]); count++) {
        values[count] = buffer_span(settings_get(self->flags, keys[count])->items);
        if (keys[count] == KEY_EXPECT)
            values[count] = join_with_spaces(values[count], &expected);
    }
    if (count > 0)
        query_list_add(list, keys, values, count, 0);
    buffer_free(&expected);
    return true;
}

bool flag_job_run(struct run *run, const settings *flags)
{
    const job_sources sources = {.flags = flags, .is_bare = !settings_get(flags, SET_INPUT)};
    struct job job;
    if (!job_prepare(&job, &sources, &run->why))
        return false;
    flag_query asked = {flags, keys_of(flags) & ~job.values.given};
    /* In a list, a query with no plan is a row error. Here it is a mistake in the command. */
    const plan_request request = {.origin = ORIGIN_FLAGS,
                                  .defaults = &job.values,
                                  .varying = asked.keys,
                                  .insisted = keys_of(flags)};
    struct plan plan;
    job.bare_plan = &plan;
    return (!sources.is_bare || plan_make(&plan, &request, &run->why)) && run_admit(run, &job) &&
           run_job(run, &job, &(query_feed){.fill = fill_query, .self = &asked});
}
