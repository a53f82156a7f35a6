#include "jobfile/document_kind.h"

#include "job/settings.h"
#include "jobfile/key_advice.h"

typedef struct {
    events *from;
    mapping_keys *found;
    uint64_t start; /* the size of the events before the mapping */
} key_search;

/* What is looked at is kept in memory, so the look ends at the limit on a query. */
static bool pass_node(key_search *self, problem *why)
{
    events *from = self->from;
    const size_t depth = from->depth - event_opens(&from->now);
    for (;;) {
        self->found->has_work |= from->size - self->start > MAX_SCALAR_SIZE;
        if (self->found->has_work || from->depth == depth)
            return !self->found->has_work;
        if (!events_next(from, why))
            return false;
    }
}

/* False with no problem set ends the look. */
static bool look_at_pair(void *context, uint64_t mapping, problem *why)
{
    (void)mapping;
    key_search *self = context;
    mapping_keys *found = self->found;
    const span name = self->from->now.text;
    const setting_id id = setting_find(name);
    const bool is_unknown = id == NO_SETTING && !is_ignored_key(name);
    found->has_work = id == SET_INPUT || span_is(name, "queries") || span_is(name, "jobs");
    found->has_job_setting |= (id >= KEY_COUNT && id != NO_SETTING) || span_is(name, "version");
    if (id < KEY_COUNT)
        found->query_keys |= KEY_BIT(id);
    else if (!found->foreign_key.text[0] && !is_ignored_key(name) && !is_like_a_query_key(name))
        found->foreign_key = quoted(name);
    if (!pass_node(self, why) || !events_next(self->from, why))
        return false;
    found->has_job_setting |= is_unknown && event_opens(&self->from->now);
    return pass_node(self, why);
}

bool document_look_ahead(events *from, mapping_keys *found, problem *why)
{
    *found = (mapping_keys){0};
    events_remember(from);
    events_read_pairs(from, look_at_pair, &(key_search){from, found, from->size}, why);
    events_rewind(from);
    return !problem_is_set(why);
}
