#include "jobfile/yaml/events.h"

#include "core/bits.h"
#include "jobfile/key_advice.h"
#include "text/memory.h"
#include "text/print.h"
#include "text/problem.h"

#include <search.h>
#include <stdlib.h>

/* A document's anchored nodes, recorded as events with their own aliases expanded. */

enum { MAX_ANCHORED_SIZE = 16 << 20 };

/* An event counts as its text and about the punctuation that it would take to write. */
enum { EVENT_COST = 2 };

/* Any number of queries may merge shared keys, so only what an alias brings beyond this counts. */
enum { FREE_ALIAS_SIZE = 4 << 10 };

struct anchor {
    span name;
    size_t depth;
    size_t start, end; /* on the tape; the end is 0 while it is open */
    size_t size;       /* as it counts */
};

/* On the tape, before the event's text. */
typedef struct __attribute__((packed)) {
    uint64_t line;
    uint32_t size;
    uint8_t type;
    bool is_plain;
} taped_event;

static int compare_names(const void *first, const void *second)
{
    const span a = ((const anchor *)first)->name, b = ((const anchor *)second)->name;
    return a.size != b.size ? (a.size < b.size ? -1 : 1) : memcmp(a.data, b.data, a.size);
}

/* Names the node whose first event is recorded next. `depth` is that of the node's parent. */
static void anchors_define(anchors *self, span name, size_t depth)
{
    anchor *added = allocate(1, sizeof *added + name.size);
    memcpy(added + 1, name.data, name.size);
    *added = (anchor){
        .name = {(const char *)(added + 1), name.size}, .depth = depth, .start = self->tape.size};
    anchor **found = tsearch(added, &self->names, compare_names);
    if (!found)
        memory_exhausted();
    if (*found != added) {
        added->name = (*found)->name;
        **found = *added;
        free(added);
    }
    /* A name that is used again inside its own node now means the inner one. */
    size_t kept = 0;
    for (size_t i = 0; i < self->open_count; i++)
        if (self->open[i] != *found)
            self->open[kept++] = self->open[i];
    self->open[kept] = *found;
    self->open_count = kept + 1;
    self->spent += name.size;
}

static bool spend(anchors *self, size_t size, location where, problem *why)
{
    self->spent += size;
    return self->spent <= MAX_ANCHORED_SIZE ||
           fail(why, where, "anchored data passes 16 MiB, counted as expanded; use fewer aliases");
}

/* Takes every event, with the depth after it. */
static bool anchors_record(anchors *self, const event *seen, size_t depth, location where,
                           problem *why)
{
    if (self->open_count == 0)
        return true;
    const taped_event head = {seen->line, (uint32_t)seen->text.size, (uint8_t)seen->type,
                              seen->is_plain};
    buffer_add(&self->tape, (span){(const char *)&head, sizeof head});
    buffer_add(&self->tape, seen->text);
    for (size_t i = 0; i < self->open_count; i++)
        self->open[i]->size += seen->text.size + EVENT_COST;
    if (self->open[self->open_count - 1]->depth == depth)
        self->open[--self->open_count]->end = self->tape.size;
    return spend(self, seen->text.size + EVENT_COST, where, why);
}

static bool anchors_begin_replay(anchors *self, span name, location where, problem *why)
{
    anchor *const *found = tfind(&(anchor){.name = name}, &self->names, compare_names);
    if (!found)
        return fail(why, where,
                    "the alias %s has no anchor before it; add one with &, or put "
                    "quotes around text that starts with *",
                    quoted(name).text);
    if ((*found)->end == 0)
        return fail(why, where, "the alias %s is inside its own anchor; move it out",
                    quoted(name).text);
    self->next = (*found)->start;
    self->end = (*found)->end;
    /* Inside another anchor it is counted as it is recorded, so its copy must not move the tape. */
    buffer_reserve(&self->tape, self->open_count > 0 ? self->end - self->next : 0);
    return self->open_count > 0 ||
           spend(self, larger((*found)->size, FREE_ALIAS_SIZE) - FREE_ALIAS_SIZE, where, why);
}

/* False when no replay is under way. */
static bool anchors_replay(anchors *self, event *next)
{
    if (self->next == self->end)
        return false;
    taped_event head;
    memcpy(&head, self->tape.data + self->next, sizeof head);
    *next = (event){.type = head.type,
                    .is_plain = head.is_plain,
                    .line = head.line,
                    .text = {self->tape.data + self->next + sizeof head, head.size}};
    self->next += sizeof head + head.size;
    return true;
}

static void anchors_clear(anchors *self)
{
    tdestroy(self->names, free);
    buffer_free(&self->tape);
    *self = (anchors){0};
}

/* Turns libyaml's errors into the right line and a likely cause. */

void explain_not_a_job(const events *self, span start, problem *why)
{
    const span cramped = find_cramped_key(start);
    problem_set(why, events_place(self, self->now.line), "%s does not start a job; %s",
                quoted(start).text,
                cramped.size > 0
                    ? advise_space(cramped).text
                    : "a job file has 'queries:' or 'input:'. If this is a table, " TABLE_ADVICE
                      "; if it is a sheet, with a column op, add --input-format csv");
}

static void explain_long_scalar(const events *self, uint64_t line, problem *why)
{
    problem_set(why, events_place(self, line), "a scalar is longer than 1 MiB; %s",
                self->depth == 0 ? "if this is a table, " TABLE_ADVICE
                                 : "shorten it, or close its quote");
}

static uint64_t line_of(const events *self, yaml_mark_t mark)
{
    return mark.line + 1 + self->input.skipped_lines;
}

static bool context_is(const events *self, const char *part)
{
    return self->parser.context && strstr(self->parser.context, part);
}

static bool is_indented_by_tab(span line)
{
    size_t at = 0;
    while (at < line.size && (line.data[at] == ' ' || line.data[at] == '-'))
        at++;
    return at < line.size && line.data[at] == '\t';
}

/* A bracket in block YAML is closed close by, so the fault is where it opens. In JSON that could be
 * the whole file away. */
static bool explain_open_bracket(const events *self, uint64_t line, problem *why)
{
    const event *inner = &self->open[self->depth - 1];
    const bool is_at_end = self->input.has_ended && line >= self->input.line;
    const bool is_in_block = self->depth > 1 && self->open[self->depth - 2].is_block;
    const bool is_mapping = inner->type == EVENT_MAPPING;
    if (inner->is_block || !(is_at_end || (is_in_block && inner->line < line)))
        return false;
    problem_set(why, events_place(self, inner->line),
                "the %s that opens here is not closed, or a comma is missing, by line %s; add %s",
                is_mapping ? "brace {" : "bracket [", index_phrase(line).text,
                is_mapping ? "}" : "]");
    return true;
}

/* A key with no space after its colon runs on into the next line before libyaml objects. */
static bool explain_cramped_key(const events *self, uint64_t line, problem *why)
{
    for (uint64_t back = 0; back < 2 && back < line; back++) {
        const span text = yaml_input_line_text(&self->input, line - back);
        const span cramped = find_cramped_key(text);
        if (cramped.size > 0) {
            problem_set(why, events_place(self, line - back), "%s is not valid YAML; %s",
                        quoted(span_trim(text)).text, advise_space(cramped).text);
            return true;
        }
    }
    return false;
}

static const char *general_advice(const events *self, span text)
{
    if (span_contains(text, SPAN("\xe2\x80\x9c")) || span_contains(text, SPAN("\xe2\x80\x98")))
        return "use straight quotes, not curly ones";
    if (span_contains(text, SPAN("\xc2\xa0")))
        return "use plain spaces, not no-break ones";
    if (span_starts_with(text, SPAN("```")))
        return "remove the Markdown fences around the job";
    if (span_contains(text, SPAN("${")) && self->depth > 0 && !self->open[self->depth - 1].is_block)
        return "inside braces or brackets, put quotes around text that has ${";
    if (context_is(self, "scanning an alias"))
        return "put quotes around a pattern or other text that starts with *";
    if (context_is(self, "quoted scalar"))
        return "put text with backslashes in single quotes";
    if (self->depth == 0 && span_starts_with(text, SPAN("{")))
        return "if this is a table, " TABLE_ADVICE ". If these are "
               "queries, put each on one line, as jq -c does";
    if (self->depth == 0)
        return "if this is a table, " TABLE_ADVICE;
    return self->open[self->depth - 1].is_block ? "check the indentation, and put quotes around "
                                                  "text that has ': ' or starts with a sign"
                                                : "check the commas and brackets";
}

static void explain_grammar(events *self, problem *why)
{
    yaml_input_read_to_line_end(&self->input);
    const yaml_parser_t *parser = &self->parser;
    const uint64_t line =
        line_of(self, context_is(self, "simple key") ? parser->context_mark : parser->problem_mark);
    const span text = yaml_input_text_near(&self->input, line, parser->problem_mark.column);
    const uint64_t quote_line =
        context_is(self, "scanning a quoted") && !strstr(parser->problem, "escape")
            ? line_of(self, parser->context_mark)
            : self->long_quote_line;
    if (quote_line != 0)
        problem_set(why, events_place(self, quote_line),
                    "the quote that opens here is not closed on its line; close it");
    else if (is_indented_by_tab(text) && (self->depth == 0 || self->open[self->depth - 1].is_block))
        problem_set(why, events_place(self, line), "the line is indented with a tab; use spaces");
    else if (!(self->depth > 0 && explain_open_bracket(self, line, why)) &&
             !explain_cramped_key(self, line, why))
        problem_set(why, events_place(self, line), "%s is not valid YAML (%s); %s",
                    quoted(span_trim(text)).text, parser->problem, general_advice(self, text));
}

static void explain_syntax_error(events *self, problem *why)
{
    const yaml_input *text = &self->input;
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        memory_exhausted();
    if (problem_is_set(&text->failure))
        problem_pass_on(&self->input.failure, why);
    else if (text->is_past_limit && text->pending_bytes <= MAX_SCALAR_SIZE)
        problem_set(why, events_place(self, text->line),
                    "there are more than 256 %% directives; remove them");
    else if (text->is_past_limit)
        explain_long_scalar(self, text->token_line, why);
    else if (parser->error == YAML_READER_ERROR)
        problem_set(why, events_place(self, text->piece_line),
                    "the line is not printable UTF-8 text (%s); save the file as UTF-8",
                    parser->problem);
    else
        explain_grammar(self, why);
}

/* The events */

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
        if (!yaml_parser_parse(&self->parser, &self->raw) || self->input.is_past_limit) {
            explain_syntax_error(self, why);
            return false;
        }
    } while (self->raw.type == YAML_STREAM_START_EVENT);
    self->input.pending_bytes = self->input.pending_directives = 0;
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

/* The node gets the line of its alias, and what is inside it keeps the lines of the anchor. */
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

claim claim_name(uint64_t *owner, uint64_t mapping)
{
    /* A mapping with a higher number was opened inside this one. */
    if (*owner != 0 && *owner <= mapping)
        return *owner == mapping ? CLAIM_REPEATS : CLAIM_LOSES;
    *owner = mapping;
    return CLAIM_WINS;
}
