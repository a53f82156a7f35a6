#include "jobfile/setting_reader.h"

#include "job/step.h"
#include "jobfile/key_advice.h"
#include "jobfile/yaml/json_text.h"
#include "text/memory.h"

#include <stdlib.h>

static const char *wanted_for(setting_id id)
{
    switch (setting_describe(id).type) {
    case SETTING_PAIRS:
        return id == SET_COLUMNS ? "a mapping, like {lon: longitude_deg}"
               : id == SET_WHERE ? "a mapping of names to values, like {NAME: [Austria, Italy]}"
                                 : "a mapping of names to single values, like {NAME: value}";
    case SETTING_STEPS:
        return "a list of steps, like [{op: parent}]";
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
                    wanted_for(entry->id));
    /* The value is read first, so that a limit that it breaks is reported instead. */
    return events_skip_node(from, why) &&
           fail(why, here, "%s has the wrong shape; give it %s", info.name, wanted_for(entry->id));
}

static bool check_scalar(events *from, const setting *into, problem *why)
{
    const event *now = &from->now;
    if (now->type != EVENT_SCALAR || event_is_null(now))
        return refuse_type(from, into, why);
    if (into->id != SET_NAME && now->is_plain && has_curly_quote(now->text))
        return fail(why, events_place(from, now->line),
                    "%s %s has curly quotes; use straight ones, or none",
                    setting_describe(into->id).name, quoted(now->text).text);
    return true;
}

static bool add_scalar(events *from, setting *into, problem *why)
{
    if (!check_scalar(from, into, why))
        return false;
    setting_add(into, from->now.text);
    return true;
}

/* A name of a mapping such as `columns` or `vars`, while the mapping is being read. */
typedef struct {
    buffer name;
    csv_record values;
    uint64_t line;
    uint64_t owner; /* for claim_name */
} named_value;

typedef struct {
    events *from;
    setting *into;
    named_value *pairs;
    size_t count;
} mapping_reader;

/* A limit, since each name is compared with all those before it. */
enum { MAX_NAMES = 4096 };

/* A limit, since a name is stored again with each of its values. */
enum { MAX_REPEATED_NAME_SIZE = 16 << 20 };

/* The names in `columns` are keys, which have several spellings. */
static bool is_same_name(const mapping_reader *self, span a, span b)
{
    return span_equals(a, b) ||
           (self->into->id == SET_COLUMNS && key_find(a) != NO_KEY && key_find(a) == key_find(b));
}

static named_value *find_or_add(mapping_reader *self, span name)
{
    for (size_t i = 0; i < self->count; i++)
        if (is_same_name(self, buffer_span(&self->pairs[i].name), name))
            return &self->pairs[i];
    self->pairs = grow_by_one(self->pairs, self->count, sizeof *self->pairs);
    named_value *added = &self->pairs[self->count++];
    *added = (named_value){0};
    buffer_add(&added->name, name);
    return added;
}

static bool add_value(const mapping_reader *self, named_value *pair, problem *why)
{
    csv_record_add(&pair->values, self->from->now.text);
    if (pair->values.count * pair->name.size > MAX_REPEATED_NAME_SIZE)
        return fail(why, events_place(self->from, pair->line),
                    "%s has too many values for %s; remove some",
                    setting_describe(self->into->id).name, quoted(buffer_span(&pair->name)).text);
    return check_scalar(self->from, self->into, why);
}

/* Having no value is a fault only if nothing overrides the pair, so that is told at the end. */
static bool read_values(const mapping_reader *self, named_value *pair, problem *why)
{
    events *from = self->from;
    csv_record_free(&pair->values);
    pair->values = (csv_record){0};
    if (from->now.type != EVENT_LIST || self->into->id != SET_WHERE)
        return event_is_null(&from->now) || add_value(self, pair, why);
    while (events_next(from, why) && from->now.type != EVENT_CLOSE)
        if (!add_value(self, pair, why))
            return false;
    return !problem_is_set(why);
}

static bool read_named_value(mapping_reader *self, uint64_t mapping, problem *why)
{
    events *from = self->from;
    const char *const setting_name = setting_describe(self->into->id).name;
    const location here = events_place(from, from->now.line);
    if (!check_scalar(from, self->into, why))
        return false;
    named_value *pair = find_or_add(self, from->now.text);
    if (self->count > MAX_NAMES)
        return fail(why, here, "%s has more than %s names; remove some", setting_name,
                    grouped(MAX_NAMES).text);
    const claim outcome = claim_name(&pair->owner, mapping);
    if (outcome == CLAIM_REPEATS)
        return fail(why, here, "%s has %s twice; keep one", setting_name,
                    quoted(from->now.text).text);
    if (outcome == CLAIM_LOSES)
        return events_skip_pair(from, why);
    pair->line = here.line;
    return events_next(from, why) && read_values(self, pair, why);
}

/* A name with a list stands once for each of its values, as a flag would be repeated. */
static bool store_pair(const mapping_reader *self, const named_value *pair, problem *why)
{
    for (size_t i = 0; i < pair->values.count; i++) {
        setting_add(self->into, buffer_span(&pair->name));
        setting_add(self->into, csv_field(&pair->values, i));
    }
    return pair->values.count > 0 ||
           fail(why, events_place(self->from, pair->line),
                "%s has no value for %s; give it one, or remove it",
                setting_describe(self->into->id).name, quoted(buffer_span(&pair->name)).text);
}

static bool read_mapping(events *from, setting *into, problem *why)
{
    mapping_reader reader = {.from = from, .into = into};
    const size_t depth = from->depth;
    for (uint64_t mapping; events_next_pair(from, depth, &mapping, why);)
        if (!read_named_value(&reader, mapping, why))
            break;
    bool ok = !problem_is_set(why);
    for (size_t i = 0; i < reader.count; i++) {
        named_value *pair = &reader.pairs[i];
        ok = ok && store_pair(&reader, pair, why);
        buffer_free(&pair->name);
        csv_record_free(&pair->values);
    }
    free(reader.pairs);
    return ok;
}

static bool read_items(events *from, setting *into, problem *why)
{
    while (events_next(from, why) && from->now.type != EVENT_CLOSE)
        if (!add_scalar(from, into, why))
            return false;
    if (into->count == 0 && into->id == KEY_TO)
        setting_add(into, SPAN(""));
    return !problem_is_set(why);
}

static bool read_geometry(events *from, setting *into, problem *why)
{
    buffer text = {0};
    const bool ok = json_text_add_node(from, &text, why);
    setting_add(into, buffer_span(&text));
    buffer_free(&text);
    return ok;
}

static bool has_bbox_and_edge(const settings *all, setting_id added)
{
    for (key edge = KEY_WEST; edge <= KEY_NORTH; edge++)
        if (added == SET_BBOX ? settings_get(all, edge) && !settings_get(all, SET_BBOX)
                              : added == edge && settings_get(all, SET_BBOX))
            return true;
    return false;
}

static bool read_setting(const setting_reader *self, settings *all, problem *why)
{
    events *from = self->from;
    if (has_bbox_and_edge(all, self->id))
        return fail(why, self->where, BBOX_BESIDE_EDGES);
    setting *into = settings_open(all, self->id, self->where, false);
    const setting_type type = setting_describe(into->id).type;
    const bool takes_list = type == SETTING_JOINED || type == SETTING_LIST || type == SETTING_PATHS;
    if (into->id == KEY_SHAPE && from->now.type == EVENT_MAPPING)
        return read_geometry(from, into, why);
    if (type == SETTING_PAIRS)
        return from->now.type == EVENT_MAPPING ? read_mapping(from, into, why)
                                               : refuse_type(from, into, why);
    const bool ok = takes_list && from->now.type == EVENT_LIST ? read_items(from, into, why)
                                                               : add_scalar(from, into, why);
    return ok && (self->id != SET_BBOX || settings_spread_bbox(all, why));
}

static bool is_geojson_type(span value)
{
    return span_starts_with(value, SPAN("Feature")) || span_contains(value, SPAN("Polygon")) ||
           span_contains(value, SPAN("LineString")) || span_contains(value, SPAN("Point")) ||
           span_equals(value, SPAN("GeometryCollection"));
}

static bool refuse_unknown_setting(events *from, problem *why)
{
    const location where = events_place(from, from->now.line);
    const phrase name = quoted(from->now.text), advice = advice_for_key(from->now.text, false);
    const bool is_type = span_is(from->now.text, "type");
    /* GeoJSON's members come in any order. */
    const bool is_geojson = span_is_among(from->now.text, "features geometry coordinates");
    /* The value is read first, so that a limit that it breaks is reported instead. */
    if (!is_geojson && !events_skip_pair(from, why))
        return false;
    if (is_geojson || (is_type && is_geojson_type(from->now.text)))
        return fail(why, where,
                    "this looks like GeoJSON, not a job file; name an operation: quadbatch cover "
                    "--depth 9 FILE");
    const bool may_be_row = from->depth == 1 && !from->open[0].is_block;
    return fail(why, where, "the key %s is not known; %s%s%s", name.text, advice.text,
                may_be_row && !strchr(advice.text, '?') ? "." : "",
                may_be_row ? " If this is a table, " TABLE_ADVICE : "");
}

static setting_id find_setting_or_part(span name)
{
    return span_is(name, "queries")   ? PART_QUERIES
           : span_is(name, "jobs")    ? PART_JOBS
           : span_is(name, "version") ? PART_VERSION
                                      : setting_find(name);
}

/* Goes from a pair's name to its value. Returns false if the pair does not count, and has then
 * passed the value or set `why`. */
static bool enter_pair(setting_reader *self, uint64_t mapping, problem *why)
{
    events *from = self->from;
    self->where = events_place(from, from->now.line);
    self->id = find_setting_or_part(from->now.text);
    self->name = quoted(from->now.text);
    const bool is_ignored = is_ignored_name(from->now.text);
    if (self->id == NO_SETTING && !is_ignored)
        return refuse_unknown_setting(from, why);
    const claim outcome = is_ignored ? CLAIM_LOSES : claim_name(&self->owners[self->id], mapping);
    if (outcome == CLAIM_REPEATS)
        return fail(why, self->where,
                    "the key %s is repeated; remove one, or start the next job with '- '",
                    self->name.text);
    if (outcome == CLAIM_LOSES) {
        events_skip_pair(from, why);
        return false;
    }
    if (!events_next(from, why))
        return false;
    problem_free(&self->lacks_value[self->id]);
    return mapping == self->own_mapping || !event_is_null(&from->now) ||
           fail(&self->lacks_value[self->id], self->where,
                "the key %s has no value; give it one, or remove it", self->name.text);
}

void setting_reader_begin(setting_reader *self, events *from)
{
    *self = (setting_reader){
        .from = from, .depth = from->depth, .own_mapping = from->numbers[from->depth - 1]};
}

bool setting_reader_next(setting_reader *self, problem *why)
{
    uint64_t mapping;
    while (!problem_is_set(why) && events_next_pair(self->from, self->depth, &mapping, why))
        if (enter_pair(self, mapping, why))
            return true;
    for (size_t id = 0; id < PART_COUNT; id++)
        problem_pass_on(&self->lacks_value[id], why);
    return false;
}

/* A step is a mapping, or just its operation's name. */
static bool read_step(events *from, setting *then, problem *why)
{
    const location where = events_place(from, from->now.line);
    settings *step = setting_add_step(then, where, why);
    if (!step)
        return false;
    if (from->now.type == EVENT_SCALAR && !event_is_null(&from->now))
        return add_scalar(from, settings_open(step, KEY_OP, where, false), why);
    if (from->now.type != EVENT_MAPPING)
        return events_skip_node(from, why) &&
               fail(why, where, "step %zu is not a step; write it like {op: parent}",
                    then->count + 1);
    setting_reader pairs;
    setting_reader_begin(&pairs, from);
    while (setting_reader_next(&pairs, why)) {
        if (pairs.id >= SETTING_COUNT || pairs.id == SET_THEN)
            problem_set(why, pairs.where,
                        "%s belongs to the job, not to a step; move it out of then",
                        pairs.name.text);
        if (problem_is_set(why) || !read_setting(&pairs, step, why)) {
            setting_reader_free(&pairs);
            break;
        }
    }
    return !problem_is_set(why) || step_blame(&(struct step){.number = then->count + 1}, why);
}

static bool read_steps(events *from, setting *then, problem *why)
{
    if (from->now.type != EVENT_LIST)
        return event_is_null(&from->now) ? refuse_type(from, then, why)
                                         : read_step(from, then, why);
    while (events_next(from, why) && from->now.type != EVENT_CLOSE)
        if (!read_step(from, then, why))
            return false;
    return !problem_is_set(why);
}

bool setting_reader_read_value(const setting_reader *self, settings *all, problem *why)
{
    if (self->id != SET_THEN)
        return read_setting(self, all, why);
    return read_steps(self->from, settings_open(all, self->id, self->where, false), why);
}

void setting_reader_free(setting_reader *self)
{
    for (size_t id = 0; self->from && id < PART_COUNT; id++)
        problem_free(&self->lacks_value[id]);
}
