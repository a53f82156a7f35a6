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
           (settings_get(flags, SET_REGION) && job_can_ask_of_region(op));
}

typedef struct {
    const settings *flags;
    key_set keys; /* those yet to be given */
    bool is_asked;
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
    if (!self->is_asked)
        query_list_add(list, keys, values, count, 0);
    self->is_asked = true;
    buffer_free(&expected);
    return true;
}

static bool prepare_and_run(struct run *run, const settings *flags, settings *resolved)
{
    const job_sources sources = {.flags = flags,
                                 .is_bare = !settings_get(flags, SET_INPUT),
                                 .resolved = resolved,
                                 .folders = &run->folders,
                                 .used_variables = &run->used_variables};
    struct job job;
    if (!job_prepare(&job, &sources, &run->why))
        return false;
    flag_query asked = {flags, keys_of(flags) & ~job.values.given, false};
    job.query_keys = asked.keys | job.insisted;
    return run_admit(run, &job) &&
           run_job(run, &job, &(query_feed){.fill = fill_query, .self = &asked});
}

bool flag_job_run(struct run *run, const settings *flags)
{
    settings resolved = {0};
    const bool ok = prepare_and_run(run, flags, &resolved);
    settings_free(&resolved);
    return ok;
}
