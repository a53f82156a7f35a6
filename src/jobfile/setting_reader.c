#include "jobfile/setting_reader.h"

#include "jobfile/key_advice.h"

static const char *wanted_for(setting_type type)
{
    switch (type) {
    case SETTING_PAIRS:
        return "a mapping, like {lon: longitude_deg}";
    case SETTING_JOINED:
    case SETTING_LIST:
    case SETTING_PATHS:
        return "one value, or a list of them";
    default:
        return "one value";
    }
}

static bool refuse_type(events *from, const setting *entry, problem *why)
{
    const setting_info info = setting_describe(entry->id);
    const location here = events_place(from, from->now.line);
    if (event_is_null(&from->now))
        return fail(why, entry->where, "%s has no value; give it %s, or remove it", info.name,
                    wanted_for(info.type));
    /* A limit that the value breaks is the more useful thing to hear of. */
    return events_skip_node(from, why) &&
           fail(why, here, "%s has the wrong shape; give it %s", info.name, wanted_for(info.type));
}

static bool add_scalar(events *from, setting *into, problem *why)
{
    const event *now = &from->now;
    if (now->type != EVENT_SCALAR || event_is_null(now))
        return refuse_type(from, into, why);
    if (into->id != SET_NAME && has_curly_quote(now->text))
        return fail(why, events_place(from, now->line),
                    "%s %s has curly quotes; use straight ones, or none",
                    setting_describe(into->id).name, quoted(now->text).text);
    setting_add(into, now->text);
    return true;
}

typedef struct {
    events *from;
    setting *into;
    uint64_t owners[KEY_COUNT];
    size_t places[KEY_COUNT];
} column_reader;

/* Unknown and repeated keys are kept, for the job to refuse as it does those of flags. */
static bool read_column(void *context, uint64_t mapping, problem *why)
{
    column_reader *self = context;
    events *from = self->from;
    const key which = key_find(from->now.text);
    const bool is_merged_over = which != NO_KEY && self->owners[which] > mapping;
    if (which != NO_KEY && claim_key(&self->owners[which], mapping) == CLAIM_LOSES)
        return events_next(from, why) && events_skip_node(from, why);
    if (!add_scalar(from, self->into, why) || !events_next(from, why) ||
        !add_scalar(from, self->into, why))
        return false;
    buffer *pair = &self->into->items[self->into->count - 2];
    for (size_t i = 0; is_merged_over && i < 2; i++) {
        buffer_free(&self->into->items[self->places[which] + i]);
        self->into->items[self->places[which] + i] = pair[i];
    }
    if (is_merged_over)
        self->into->count -= 2;
    else if (which != NO_KEY)
        self->places[which] = self->into->count - 2;
    return true;
}

static bool read_items(events *from, setting *into, problem *why)
{
    while (events_next(from, why)) {
        if (from->now.type == EVENT_CLOSE)
            return into->count > 0 || into->id != KEY_TO ||
                   fail(why, into->where, "to is an empty list; name a notation, or remove it");
        if (!add_scalar(from, into, why))
            return false;
    }
    return false;
}

bool read_setting(events *from, setting *into, problem *why)
{
    const setting_type type = setting_describe(into->id).type;
    const bool takes_list = type == SETTING_JOINED || type == SETTING_LIST || type == SETTING_PATHS;
    if (type == SETTING_PAIRS)
        return from->now.type == EVENT_MAPPING
                   ? events_read_pairs(from, read_column,
                                       &(column_reader){.from = from, .into = into}, why)
                   : refuse_type(from, into, why);
    return takes_list && from->now.type == EVENT_LIST ? read_items(from, into, why)
                                                      : add_scalar(from, into, why);
}
