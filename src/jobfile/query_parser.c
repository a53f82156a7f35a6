#include "jobfile/query_parser.h"

#include "job/settings.h"
#include "jobfile/key_advice.h"
#include "jobfile/yaml/json_text.h"
#include "notation/notation.h"

typedef enum { PAIR_OF_KEY, PAIR_BBOX, PAIR_NOTE, PAIR_UNKNOWN } pair_kind;

typedef struct {
    pair_kind kind;
    key key; /* NO_KEY for the other kinds. A bbox has that place in `owners` and `places` */
    bool is_empty, is_quoted;
    uint64_t mapping;
    extent name, value;
    uint64_t line;
    extent fault; /* in the text; kept by pair, so that overriding a merged pair drops it */
} query_pair;

#define note_fault(self, ...) problem_set(&(self)->fault, NOWHERE, __VA_ARGS__)

static size_t pair_count(const query_parser *self)
{
    return self->pairs.size / sizeof(query_pair);
}

static query_pair *pair_at(const query_parser *self, size_t i)
{
    return (query_pair *)(void *)self->pairs.data + i;
}

/* In braces a comma ends a value, so `dx: 1,000` and `to: quadkey, tile` each make a stray key. */
static bool explain_split_value(query_parser *self, const query_pair *pair)
{
    const span rest = buffer_part(&self->text, pair->name);
    if (self->follows_free_text) {
        note_fault(self,
                   "%s follows a comma, which ends a value in braces; put quotes around "
                   "text that has one",
                   quoted(rest).text);
        return true;
    }
    const query_pair *before = pair_count(self) > 0 ? pair_at(self, pair_count(self) - 1) : NULL;
    if (before && before->kind == PAIR_BBOX && parse_real(rest, false, &(double){0}) == PARSE_OK) {
        note_fault(self,
                   "bbox is split at its commas; put it in brackets, like [5.9, 45.8, 10.5, 47.8]");
        return true;
    }
    if (!before || before->key == NO_KEY)
        return false;
    const bool is_list = key_table[before->key].is_list &&
                         (before->key != KEY_TO || notation_find(cell_notations, rest));
    if (!is_list && (rest.size == 0 || !(is_digit(rest.data[0]) || rest.data[0] == '-')))
        return false;
    const span first = buffer_part(&self->text, before->value);
    const phrase whole =
        phrase_of("%.*s,%.*s", (int)first.size, first.data, (int)rest.size, rest.data);
    note_fault(self, "%s %s is split at its comma; %s", key_table[before->key].name,
               quoted(span_of(whole.text)).text,
               is_list ? phrase_of("put a list in brackets, like [%.*s, %.*s]", (int)first.size,
                                   first.data, (int)rest.size, rest.data)
                             .text
               : span_has(first, '(')
                   ? "put quotes around it"
                   : "write numbers with no thousands separator, and a point for decimals");
    return true;
}

static void add_scalar(query_parser *self, const query_pair *pair)
{
    const event *now = &self->events->now;
    if (pair->key != NO_KEY && pair->key != KEY_ID && now->is_plain && has_curly_quote(now->text))
        note_fault(self, "%s %s has curly quotes; use straight ones, or none",
                   key_table[pair->key].name, quoted(now->text).text);
    buffer_add(&self->text, now->text);
}

static const char *name_of(const query_pair *pair)
{
    return pair->kind == PAIR_BBOX     ? "bbox"
           : pair->kind == PAIR_OF_KEY ? key_table[pair->key].name
                                       : NULL;
}

static bool read_list_value(query_parser *self, const query_pair *pair, problem *why)
{
    events *from = self->events;
    for (bool is_first = true; events_next(from, why); is_first = false) {
        if (from->now.type == EVENT_CLOSE)
            return true;
        buffer_add(&self->text, (span){pair->key == KEY_EXPECT ? " " : ",", !is_first});
        if (from->now.type == EVENT_SCALAR)
            add_scalar(self, pair);
        else
            note_fault(self, "%s has a list or mapping inside its list; give plain values",
                       name_of(pair));
        if (!events_skip_node(from, why))
            return false;
    }
    return false;
}

static bool read_value(query_parser *self, query_pair *pair, problem *why)
{
    const event *now = &self->events->now;
    const char *name = name_of(pair);
    if (now->type == EVENT_LIST && (pair->kind == PAIR_BBOX || pair->key == KEY_EXPECT ||
                                    (pair->key != NO_KEY && key_table[pair->key].is_list)))
        return read_list_value(self, pair, why);
    if (now->type == EVENT_MAPPING && pair->key == KEY_SHAPE)
        return json_text_add_node(self->events, &self->text, why);
    if (now->type == EVENT_SCALAR && pair->kind != PAIR_UNKNOWN) {
        pair->is_empty = is_empty_value(pair->key, now->text, now->is_plain);
        pair->is_quoted = !now->is_plain;
    }
    if (now->type == EVENT_SCALAR && !pair->is_empty)
        add_scalar(self, pair);
    if (name && now->type != EVENT_SCALAR)
        note_fault(self, "%s has a list or a mapping; give it one value%s", name,
                   now->type == EVENT_MAPPING ? ", or from pandas use to_json(orient='records')"
                                              : "");
    return events_skip_node(self->events, why);
}

/* Whether the current key is in a JSON object that is a line of its file, or an item of its list.
 */
static bool is_in_json_record(const events *from)
{
    return !from->now.is_plain && !from->open[0].is_block && from->depth <= 2;
}

static void note_bad_key(query_parser *self, const query_pair *pair, claim outcome,
                         bool is_in_record)
{
    const span name = buffer_part(&self->text, pair->name);
    /* Only a query's first fault is reported. No override can remove this one, so later ones need
     * no message. */
    if (self->has_bad_key)
        return;
    self->has_bad_key = true;
    if (outcome == CLAIM_REPEATS)
        note_fault(self, "the key %s is repeated; remove one, or start the next query with '- '",
                   quoted(name).text);
    else if (!event_is_null(&self->events->now) || !explain_split_value(self, pair))
        note_fault(self, "the key %s is not known; %s%s", quoted(name).text,
                   advice_for_key(name, true).text,
                   is_in_record && !is_like_a_query_key(name)
                       ? " (to pass it through, read the file as a sheet: --input FILE)"
                       : "");
}

static void keep_pair(query_parser *self, query_pair *pair, bool is_merged_over)
{
    const size_t start = self->text.size;
    buffer_add(&self->text, buffer_span(&self->fault.text));
    pair->fault = buffer_since(&self->text, start);
    problem_free(&self->fault);
    const size_t place = is_merged_over ? self->places[pair->key] : pair_count(self);
    if (!is_merged_over)
        buffer_push(&self->pairs, sizeof *pair);
    if (name_of(pair))
        self->places[pair->key] = place;
    *pair_at(self, place) = *pair;
}

static bool read_pair(query_parser *self, uint64_t mapping, problem *why)
{
    events *from = self->events;
    size_t start = self->text.size;
    buffer_add(&self->text, from->now.text);
    query_pair pair = {.key = key_find(from->now.text),
                       .name = buffer_since(&self->text, start),
                       .line = from->now.line};
    const bool is_in_record = is_in_json_record(from);
    pair.mapping = mapping;
    pair.kind = pair.key != NO_KEY                ? PAIR_OF_KEY
                : span_is(from->now.text, "bbox") ? PAIR_BBOX
                : is_ignored_name(from->now.text) ? PAIR_NOTE
                                                  : PAIR_UNKNOWN;
    if (!events_skip_node(from, why) || !events_next(from, why))
        return false;

    const bool is_merged_over = name_of(&pair) && self->owners[pair.key] > mapping;
    const claim outcome =
        name_of(&pair) ? claim_name(&self->owners[pair.key], mapping) : CLAIM_WINS;
    if (outcome == CLAIM_REPEATS || pair.kind == PAIR_UNKNOWN) {
        note_bad_key(self, &pair, outcome, is_in_record);
        pair.kind = PAIR_UNKNOWN;
        pair.key = NO_KEY;
    }
    self->follows_free_text =
        pair.kind == PAIR_NOTE && from->now.is_plain && !from->open[from->depth - 1].is_block;
    if (outcome == CLAIM_LOSES)
        return events_skip_node(from, why);

    start = self->text.size;
    if (!read_value(self, &pair, why))
        return false;
    pair.value = buffer_since(&self->text, start);
    self->has_empty_value |= pair.is_empty;
    keep_pair(self, &pair, is_merged_over);
    return true;
}

static bool read_pairs(query_parser *self, problem *why)
{
    const size_t depth = self->events->depth;
    self->own_mapping = self->events->numbers[depth - 1];
    for (uint64_t mapping; events_next_pair(self->events, depth, &mapping, why);)
        if (!read_pair(self, mapping, why))
            return false;
    return !problem_is_set(why);
}

/* The empty key that stands for the root: one that is "", or has depth 0 beside it. Or NO_KEY. */
static key find_root(const query_parser *self)
{
    key_set keys = 0, empty = 0, quoted_empty = 0;
    bool has_depth_zero = false;
    for (size_t i = 0; i < pair_count(self); i++) {
        const query_pair *pair = pair_at(self, i);
        *(pair->is_empty ? &empty : &keys) |=
            pair->kind == PAIR_BBOX ? BBOX_KEYS : KEY_BIT(pair->key);
        quoted_empty |= pair->is_empty && pair->is_quoted ? KEY_BIT(pair->key) : 0;
        has_depth_zero |=
            pair->key == KEY_DEPTH && is_depth_zero(buffer_part(&self->text, pair->value));
    }
    const key written = query_possible_root(keys, quoted_empty);
    return written == NO_KEY && has_depth_zero ? query_possible_root(keys, empty) : written;
}

static void add_query(const query_parser *self, query_list *list, uint64_t line)
{
    const query_pair *faulty = NULL, *box = NULL;
    const key root = self->has_empty_value ? find_root(self) : NO_KEY;
    key_set empty = 0;
    query_writer writer = query_writer_open(list, 1, self->text.size + 2 * pair_count(self));
    for (size_t i = 0; i < pair_count(self); i++) {
        const query_pair *pair = pair_at(self, i);
        const span name = buffer_part(&self->text, pair->name);
        const span value = buffer_part(&self->text, pair->value);
        if (pair->kind == PAIR_NOTE && pair->is_empty)
            continue;
        if (pair->kind == PAIR_NOTE)
            query_add_note(&writer, name, value, (uint32_t)(pair->mapping - self->own_mapping));
        else if (pair->kind == PAIR_BBOX && pair->is_empty)
            empty |= BBOX_KEYS;
        else if (pair->kind == PAIR_BBOX)
            box = pair;
        else if (pair->is_empty && pair->key != root)
            empty |= KEY_BIT(pair->key);
        else
            query_add(&writer, pair->key, name, value, (int32_t)(pair->line - line));
        if (!faulty && pair->fault.size > 0)
            faulty = pair;
    }
    phrase box_fault;
    if (box)
        box_fault =
            query_add_box(&writer, buffer_part(&self->text, box->name),
                          buffer_part(&self->text, box->value), (int32_t)(box->line - line));
    writer.form->has_bad_key = self->has_bad_key;
    query_end(&writer, line, empty & ~writer.form->keys);
    query_writer_close(&writer, list);
    if (faulty)
        query_list_set_fault(list, query_count(list) - 1, buffer_part(&self->text, faulty->fault),
                             (int32_t)(faulty->line - line));
    if (box && box_fault.text[0])
        query_list_set_fault(list, query_count(list) - 1, span_of(box_fault.text),
                             (int32_t)(box->line - line));
}

bool query_parser_read(query_parser *self, events *from, query_list *list, problem *why)
{
    const uint64_t line = from->now.line;
    const bool is_mapping = from->now.type == EVENT_MAPPING;
    self->events = from;
    self->pairs.size = self->text.size = 0;
    self->has_bad_key = self->has_empty_value = self->follows_free_text = false;
    memset(self->owners, 0, sizeof self->owners);
    if (!is_mapping)
        note_fault(
            self,
            "the item %s is not a query; write keys and values, like {op: move, quadrant: 341}",
            from->now.type == EVENT_LIST ? "is a list, and so" : quoted(from->now.text).text);
    from->query_line = line;
    from->query_start = from->size;
    const bool ok = is_mapping ? read_pairs(self, why) : events_skip_node(from, why);
    from->query_line = 0;
    if (ok && is_mapping)
        add_query(self, list, line);
    else if (ok)
        query_list_add_faulty(list, buffer_span(&self->fault.text), line);
    problem_free(&self->fault);
    return ok;
}

void query_parser_free(query_parser *self)
{
    buffer_free(&self->pairs);
    buffer_free(&self->text);
    problem_free(&self->fault);
}

/* Telling a query from a job */

/* Goes to the node's last event. The events are kept in memory, so it gives up once they have grown
 * past `limit`: no query is that large. Returns false if it gave up, or if it set `why`. */
static bool skip_within_limit(events *from, uint64_t limit, mapping_facts *found, problem *why)
{
    const size_t depth = from->depth - event_opens(&from->now);
    for (;;) {
        found->is_surely_job |= from->size > limit;
        if (found->is_surely_job || from->depth == depth)
            return !found->is_surely_job;
        if (!events_next(from, why))
            return false;
    }
}

/* Returns false to stop the search; that is an error only if `why` is set. */
static bool examine_pair(events *from, uint64_t limit, mapping_facts *found, problem *why)
{
    const span name = from->now.text;
    const setting_id id = span_is(name, "bbox") ? KEY_WEST : setting_find(name);
    const bool is_unknown = id == NO_SETTING && !is_ignored_name(name);
    found->is_surely_job = id == SET_INPUT || span_is(name, "queries") || span_is(name, "jobs");
    found->has_job_setting |= (id >= KEY_COUNT && id != NO_SETTING) || span_is(name, "version");
    if (id < KEY_COUNT)
        found->query_keys |= KEY_BIT(id);
    else if (!found->unrelated_name.text[0] && !is_ignored_name(name) && !is_like_a_query_key(name))
        found->unrelated_name = quoted(name);
    if (!skip_within_limit(from, limit, found, why) || !events_next(from, why))
        return false;
    found->has_job_setting |= is_unknown && event_opens(&from->now);
    return skip_within_limit(from, limit, found, why);
}

bool document_look_ahead(events *from, mapping_facts *found, problem *why)
{
    const size_t depth = from->depth;
    const uint64_t limit = from->size + MAX_SCALAR_SIZE;
    *found = (mapping_facts){0};
    events_remember(from);
    for (uint64_t mapping; events_next_pair(from, depth, &mapping, why);)
        if (!examine_pair(from, limit, found, why))
            break;
    events_rewind(from);
    return !problem_is_set(why);
}
