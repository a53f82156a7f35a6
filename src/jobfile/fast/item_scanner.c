#include "jobfile/fast/item_scanner.h"

#include "text/memory.h"

#include <stdlib.h>

/* The reading of one item. Its steps return a place or NULL, as those in scalars.h do. */
typedef struct {
    item_scanner *scanner;
    marked_text marked;
    int indent;
    const char *limit; /* which the item may not pass */
    query_writer query;
    scanned_item *item; /* for its form to be learnt */
    key last_key;
    int32_t lines; /* that have ended so far */
} item_reader;

ITEM_STEP const char *skip_line_end(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
}

/* Spaces, a comment and a line end; then any lines that have nothing else. */
static const char *skip_loose_line_ends(marked_text marked, const char *at, int32_t *lines)
{
    for (const char *line_start = NULL;; line_start = at) {
        at = skip_spaces(at);
        if (*at == '#' && (at[-1] == ' ' || at == line_start))
            at = skip_text(marked, at, '\n');
        if (!is_line_end(*at))
            return line_start;
        at = skip_line_end(at);
        ++*lines;
    }
}

/* Outside brackets. Most lines end at once, and the next starts with a dash or a key. */
ITEM_STEP const char *skip_line_ends(item_reader *self, const char *at)
{
    const size_t indent = (size_t)self->indent;
    const char *next = at + 1;
    if (__builtin_expect(at[0] == '\r', 0))
        next++;
    if (next[-1] == '\n' && has_indent(next, indent) &&
        (next[indent] == '-' ||
         (next[indent] == ' ' && next[indent + 1] == ' ' && next[indent + 2] > '#'))) {
        self->lines++;
        return next;
    }
    int32_t lines = 0;
    at = skip_loose_line_ends(self->marked, at, &lines);
    self->lines += lines;
    return at;
}

/* Goes to the first token of a later line. That must be within the block around the brackets, and
 * must not be --- or ... at the margin. libyaml allows tabs before it only if there is no block. */
static const char *skip_loose_gap(marked_text marked, const char *at, int indent, int32_t *lines)
{
    const char *line = skip_loose_line_ends(marked, at, lines);
    if (!line)
        return NULL;
    at = line + strspn(line, indent < 0 ? " \t" : " ");
    return at - line < indent || (at == line && (*at == '-' || *at == '.')) ? NULL : at;
}

/* What may stand between two tokens inside brackets. It leaves the place as it is if that is
 * something else, for the next step to refuse. */
ITEM_STEP const char *skip_gap(item_reader *self, const char *at)
{
    if (__builtin_expect((uint8_t)*at > ' ', 1))
        return at;
    if (*at == ' ' && (uint8_t)at[1] > ' ' && at[1] != '#')
        return at + 1;
    if (*at == '\n') {
        const char *next = skip_indent(at + 1);
        if (next - at > self->indent + 1 && next - at > 1 && (uint8_t)*next > ' ' && *next != '#') {
            self->lines++;
            return next;
        }
    }
    int32_t lines = 0;
    const char *next = skip_loose_gap(self->marked, at, self->indent, &lines);
    self->lines += next ? lines : 0;
    return next ? next : skip_spaces(at);
}

/* The reader is a copy, so that the caller's can stay in registers. */
static const char *read_list(item_reader self, const char *at, char separator, int32_t *lines)
{
    buffer *joined = &self.scanner->joined;
    joined->size = 0;
    for (bool is_first = true; is_first || *at == ','; is_first = false) {
        span item;
        at = read_scalar(self.marked, skip_gap(&self, at + 1), &item);
        if (!at)
            return NULL;
        buffer_add(joined, (span){&separator, !is_first});
        buffer_add(joined, item);
        at = skip_gap(&self, at);
    }
    *lines = self.lines;
    return *at == ']' ? at + 1 : NULL;
}

ITEM_STEP const char *read_pair(item_reader *self, const char *at, bool is_in_braces)
{
    const key_text *found = fast_keys_read(self->scanner->keys, at, self->last_key, is_in_braces);
    if (!found || has_key(self->query.keys, found->key))
        return NULL;
    const key which = found->key;
    const span name = {at + found->name_start, found->name_size};
    const int32_t line = self->lines;
    span value;
    at = skip_spaces(at + found->size);
    if (*at == '[' && (which == KEY_TO || which == KEY_EXPECT)) {
        int32_t lines = 0;
        at = read_list(
            (item_reader){.scanner = self->scanner, .marked = self->marked, .indent = self->indent},
            at, which == KEY_TO ? ',' : ' ', &lines);
        self->lines += lines;
        value = buffer_span(&self->scanner->joined);
        self->item->has_list = true;
    } else {
        at = read_scalar(self->marked, at, &value);
    }
    if (!at || at > self->limit)
        return NULL;
    self->item->pairs[self->item->count++ % MAX_FORM_PAIRS] =
        (scanned_pair){name, value, which, line};
    if (which != NO_KEY) {
        query_add(&self->query, which, name, value, line);
        self->last_key = which;
    }
    return at;
}

ITEM_STEP const char *read_braces(item_reader *self, const char *at)
{
    do {
        at = read_pair(self, skip_gap(self, at + 1), true);
        if (!at)
            return NULL;
        at = skip_gap(self, at);
    } while (*at == ',');
    return *at == '}' ? at + 1 : NULL;
}

ITEM_STEP const char *read_block_mapping(item_reader *self, const char *at)
{
    const size_t indent = (size_t)self->indent + 2;
    for (;; at += indent) {
        at = read_pair(self, at, false);
        if (at)
            at = skip_line_ends(self, at);
        if (!at || !has_indent(at, indent))
            return at;
    }
}

/* Each of these three reads an item and what separates it from the next. */

ITEM_STEP const char *read_item_after_dash(item_reader *self, const char *at)
{
    at += self->indent + 2;
    if (*at != '{')
        return read_block_mapping(self, at);
    at = read_braces(self, at);
    return at ? skip_line_ends(self, at) : NULL;
}

ITEM_STEP const char *read_item_in_brackets(item_reader *self, const char *at)
{
    at = read_braces(self, at);
    if (at)
        at = skip_gap(self, at);
    return at && *at == ',' ? skip_gap(self, at + 1) : NULL;
}

ITEM_STEP const char *read_item_on_line(item_reader *self, const char *at)
{
    at = *at == '{' ? read_braces(self, at) : NULL;
    if (at)
        at = skip_spaces(at);
    if (!at || self->lines > 0 || !is_line_end(*at))
        return NULL;
    self->lines = 1;
    return skip_line_end(at);
}

/* The style is a constant, so that each has a loop of its own. */
ITEM_STEP bool take_items(item_scanner *scanner, item_scan *scan, query_list *list,
                          item_style style)
{
    const item_layout layout = {style, scan->layout.indent};
    scanned_item item;
    item_reader self = {.scanner = scanner,
                        .item = &item,
                        .marked = {scanner->text.data, (const uint8_t *)scanner->word_ends.data},
                        .indent = layout.indent};
    for (;;) {
        item_forms_take(scanner->forms, self.marked, scan, list);
        if (!item_scan_goes_on(scan, list))
            return true;
        const char *start = self.marked.text + scan->at;
        self.query = query_writer_open(list, 1, MAX_ITEM_SIZE);
        self.limit = start + MAX_ITEM_SIZE;
        self.lines = 0;
        self.last_key = NO_KEY;
        item.count = 0;
        item.has_list = false;
        const char *end = style == ITEMS_AFTER_DASHES  ? read_item_after_dash(&self, start)
                          : style == ITEMS_IN_BRACKETS ? read_item_in_brackets(&self, start)
                                                       : read_item_on_line(&self, start);
        if (!end || end > self.limit || !may_end_item(end, layout))
            return false;
        query_end(&self.query, scan->line, false);
        query_writer_close(&self.query, list);
        scan->at = (size_t)(end - self.marked.text);
        scan->line += (uint64_t)self.lines;
        item.text = span_between(start, end);
        item.lines = self.lines;
        item_forms_learn(scanner->forms, self.marked, &item);
    }
}

bool item_scanner_take(item_scanner *self, item_scan *scan, query_list *list)
{
    item_forms_prepare(self->forms, scan->layout);
    switch (scan->layout.style) {
    case ITEMS_AFTER_DASHES:
        return take_items(self, scan, list, ITEMS_AFTER_DASHES);
    case ITEMS_IN_BRACKETS:
        return take_items(self, scan, list, ITEMS_IN_BRACKETS);
    default:
        return take_items(self, scan, list, ITEMS_ON_LINES);
    }
}

void item_scanner_load(item_scanner *self, span text)
{
    if (!self->keys) {
        self->keys = allocate(1, sizeof *self->keys);
        self->forms = allocate(1, sizeof *self->forms);
        fast_keys_init(self->keys);
    }
    const span with_terminator = {text.data, text.size + 1};
    self->text = text;
    self->kernel->mark_word_ends(
        with_terminator, (uint8_t *)buffer_reserve(&self->word_ends, with_terminator.size / 8));
}

/* A brace in a quoted value is seldom the first thing after a comma or on a line. */
static bool follows_separator(span text, size_t at, item_style style)
{
    if (style == ITEMS_AFTER_DASHES)
        return is_line_end(text.data[at - 1]);
    while (at > 1 && (text.data[at - 1] == ' ' || text.data[at - 1] == '\t'))
        at--;
    return text.data[at - 1] == ',' || is_line_end(text.data[at - 1]);
}

size_t item_guess_last_start(span text, item_layout layout)
{
    for (size_t at = text.size; at-- > 1;)
        if (starts_item(text.data + at, layout) && follows_separator(text, at, layout.style))
            return at;
    return 0;
}

void item_scanner_free(item_scanner *self)
{
    buffer_free(&self->word_ends);
    buffer_free(&self->joined);
    free(self->keys);
    free(self->forms);
}
