#include "jobfile/yaml/events.h"

#include "jobfile/yaml/syntax_errors.h"
#include "text/memory.h"

static void start_parser(events *self)
{
    if (!yaml_parser_initialize(&self->parser))
        memory_exhausted();
    self->input.parent_indent = &self->parser.indent;
    yaml_parser_set_input(&self->parser, yaml_input_feed, &self->input);
}

void events_open(events *self, source *text, size_t read_size)
{
    *self =
        (events){.input = {.name = text->name, .source = text, .read_size = read_size, .line = 1}};
    start_parser(self);
}

void events_open_text(events *self, span text, location where)
{
    *self = (events){
        .input = {.name = where.file, .line = where.line, .skipped_lines = where.line - 1}};
    buffer_add(&self->input.window, text);
    start_parser(self);
}

void events_close(events *self)
{
    yaml_event_delete(&self->raw);
    yaml_parser_delete(&self->parser);
    anchors_clear(&self->anchors);
    buffer_free(&self->remembered);
    yaml_input_close(&self->input);
}

static bool parse(events *self, problem *why)
{
    do {
        yaml_event_delete(&self->raw);
        if (!yaml_parser_parse(&self->parser, &self->raw) || self->input.is_overfed) {
            explain_syntax_error(self, why);
            return false;
        }
    } while (self->raw.type == YAML_STREAM_START_EVENT);
    self->input.unanswered_bytes = self->input.unanswered_directives = 0;
    return true;
}

/* Values are text whatever their tag, but a tag of another program's would change the meaning. */
static bool take_properties(events *self, const yaml_char_t *name, const yaml_char_t *tag,
                            problem *why)
{
    static const char *const harmless[] = {
        "!", YAML_STR_TAG, YAML_INT_TAG, YAML_FLOAT_TAG, YAML_BOOL_TAG, YAML_SEQ_TAG, YAML_MAP_TAG};
    bool is_harmless = !tag;
    for (size_t i = 0; !is_harmless && i < COUNT_OF(harmless); i++)
        is_harmless = strcmp((const char *)tag, harmless[i]) == 0;
    if (name)
        anchors_define(&self->anchors, span_of((const char *)name), self->depth);
    self->now.is_direct = !tag && self->anchors.open_count == 0;
    return is_harmless || fail(why, events_place(self, self->now.line),
                               "the tag %s is not known; remove it, or put quotes around the text",
                               quoted(span_of((const char *)tag)).text);
}

static bool take_scalar(events *self, problem *why)
{
    const yaml_event_t *raw = &self->raw;
    const yaml_scalar_style_t style = raw->data.scalar.style;
    self->now.text = (span){(const char *)raw->data.scalar.value, raw->data.scalar.length};
    const yaml_char_t *tag = raw->data.scalar.tag;
    /* yq writes a merge key with its tag. */
    const bool is_merge = tag && strcmp((const char *)tag, "tag:yaml.org,2002:merge") == 0 &&
                          span_equals(self->now.text, SPAN("<<"));
    self->now.is_plain = (style == YAML_PLAIN_SCALAR_STYLE && !tag) || is_merge;
    if ((style == YAML_SINGLE_QUOTED_SCALAR_STYLE || style == YAML_DOUBLE_QUOTED_SCALAR_STYLE) &&
        raw->end_mark.line > raw->start_mark.line)
        self->long_quote_line = self->now.line;
    if (self->now.text.size > MAX_SCALAR_SIZE) {
        explain_long_scalar(self, self->now.line, why);
        return false;
    }
    return take_properties(self, raw->data.scalar.anchor, is_merge ? NULL : tag, why);
}

/* The node starts where its alias is, and what it holds is where it was written. */
static bool take_alias(events *self, problem *why)
{
    const uint64_t line = self->now.line;
    if (!anchors_begin_replay(&self->anchors, span_of((const char *)self->raw.data.alias.anchor),
                              events_place(self, line), why))
        return false;
    anchors_replay(&self->anchors, &self->now);
    self->now.line = line;
    return true;
}

static bool take_raw_event(events *self, problem *why)
{
    const yaml_event_t *raw = &self->raw;
    event *now = &self->now;
    *now = (event){.line = raw->start_mark.line + 1 + self->input.skipped_lines,
                   .column = raw->start_mark.column};
    self->long_quote_line = 0;
    switch (raw->type) {
    case YAML_SCALAR_EVENT:
        now->type = EVENT_SCALAR;
        return take_scalar(self, why);
    case YAML_ALIAS_EVENT:
        return take_alias(self, why);
    case YAML_SEQUENCE_START_EVENT:
        now->type = EVENT_LIST;
        now->is_block = raw->data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE;
        return take_properties(self, raw->data.sequence_start.anchor, raw->data.sequence_start.tag,
                               why);
    case YAML_MAPPING_START_EVENT:
        now->type = EVENT_MAPPING;
        now->is_block = raw->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE;
        return take_properties(self, raw->data.mapping_start.anchor, raw->data.mapping_start.tag,
                               why);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        now->type = EVENT_CLOSE;
        return true;
    case YAML_DOCUMENT_START_EVENT:
        now->type = EVENT_DOCUMENT;
        return true;
    case YAML_DOCUMENT_END_EVENT:
        now->type = EVENT_DOCUMENT_END;
        anchors_clear(&self->anchors);
        return true;
    default:
        now->type = EVENT_END;
        return true;
    }
}

static void remember(events *self)
{
    buffer_add(&self->remembered, (span){(const char *)&self->now, sizeof self->now});
    buffer_add(&self->remembered, self->now.text);
    self->next_remembered = self->remembered.size;
}

static bool recall(events *self)
{
    if (self->next_remembered == self->remembered.size)
        return false;
    const char *record = self->remembered.data + self->next_remembered;
    memcpy(&self->now, record, sizeof self->now);
    self->now.text.data = record + sizeof self->now;
    self->now.is_direct = false;
    self->next_remembered += sizeof self->now + self->now.text.size;
    return true;
}

void events_remember(events *self)
{
    self->is_remembering = true;
    /* After a rewind, the node's first events are remembered already. */
    if (self->next_remembered == self->remembered.size) {
        self->remembered.size = 0;
        remember(self);
    }
}

void events_rewind(events *self)
{
    self->is_remembering = false;
    self->next_remembered = 0;
    recall(self);
    self->depth = event_opens(&self->now);
}

bool events_next(events *self, problem *why)
{
    const bool is_recalled = recall(self);
    if (!is_recalled && !anchors_replay(&self->anchors, &self->now) &&
        !(parse(self, why) && take_raw_event(self, why)))
        return false;
    if (self->is_remembering && !is_recalled)
        remember(self);
    const location here = events_place(self, self->now.line);
    if (event_opens(&self->now)) {
        if (self->depth == MAX_NESTING)
            return fail(why, here, "the YAML is nested more than 32 deep; flatten it");
        self->numbers[self->depth] = ++self->opened;
        self->open[self->depth++] = self->now;
    }
    self->depth -= self->now.type == EVENT_CLOSE;
    self->size += self->now.text.size + 1;
    if (self->query_line != 0 && self->size - self->query_start > MAX_SCALAR_SIZE)
        return fail(why, events_place(self, self->query_line),
                    "the query is larger than 1 MiB, with any aliases expanded; shorten it");
    return is_recalled || anchors_record(&self->anchors, &self->now, self->depth, here, why);
}

bool events_find_document(events *self, problem *why)
{
    while (events_next(self, why)) {
        const event_type type = self->now.type;
        if (type != EVENT_DOCUMENT && type != EVENT_DOCUMENT_END && !event_is_null(&self->now))
            return true;
    }
    return false;
}

bool events_skip_node(events *self, problem *why)
{
    const size_t depth = self->depth - event_opens(&self->now);
    while (self->depth > depth)
        if (!events_next(self, why))
            return false;
    return true;
}

bool events_skip_pair(events *self, problem *why)
{
    return events_skip_node(self, why) && events_next(self, why) && events_skip_node(self, why);
}

/* The caller reads each value whole, so whatever is open beyond `depth` was opened by a merge. */
bool events_next_pair(events *self, size_t depth, uint64_t *mapping, problem *why)
{
    const event *now = &self->now;
    for (bool follows_merge = false; events_next(self, why) && self->depth >= depth;) {
        if (now->type == EVENT_CLOSE)
            continue;
        const size_t parent = self->depth - 1 - event_opens(now);
        if (!follows_merge && self->open[parent].type == EVENT_MAPPING) {
            *mapping = self->numbers[parent];
            follows_merge = now->is_plain && span_equals(now->text, SPAN("<<"));
            if (!follows_merge)
                return true;
        } else if (now->type == EVENT_MAPPING || (follows_merge && now->type == EVENT_LIST)) {
            follows_merge = false;
        } else {
            const location here = events_place(self, now->line);
            return events_skip_node(self, why) &&
                   fail(why, here, "<< can only merge mappings; give it one, or a list of them");
        }
    }
    return false;
}

bool events_read_pairs(events *self, pair_reader *read, void *context, problem *why)
{
    const size_t depth = self->depth;
    for (uint64_t mapping; events_next_pair(self, depth, &mapping, why);)
        if (!read(context, mapping, why))
            return false;
    return !problem_is_set(why);
}

claim claim_key(uint64_t *owner, uint64_t mapping)
{
    /* A mapping with a higher number was opened inside this one. */
    if (*owner != 0 && *owner <= mapping)
        return *owner == mapping ? CLAIM_REPEATS : CLAIM_LOSES;
    *owner = mapping;
    return CLAIM_WINS;
}
