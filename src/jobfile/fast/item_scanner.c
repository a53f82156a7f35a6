#include "jobfile/fast/item_scanner.h"

#include "jobfile/fast/item_forms.h"
#include "jobfile/key_advice.h"
#include "jobfile/query_parser.h"
#include "text/memory.h"

#include <stdlib.h>

/* How a fast item's key is read. Items repeat their layout, so it first tries the text that last
 * followed the previous key. */

_Static_assert(NO_KEY < 64, "the scanner asks a key_set whether it has NO_KEY");

/* A key as it was once written: its name with any quotes, a colon and any space. */
typedef struct {
    text_start start;
    uint8_t size, name_start, name_size;
    key key; /* NO_KEY for one that is ignored */
} key_text;

enum { KEY_GUESSES = 4 };

typedef struct fast_keys {
    /* In a block and in braces; after each key, and after NO_KEY at an item's start. */
    key_text after[2][KEY_COUNT + 1][KEY_GUESSES];
} fast_keys;

/* It matches no text, since a text masked with 0 never equals 1. */
static const key_text no_guess = {.start.words = {1}};

static void fast_keys_init(fast_keys *self)
{
    for (size_t style = 0; style < 2; style++)
        for (size_t previous = 0; previous <= KEY_COUNT; previous++)
            for (size_t i = 0; i < KEY_GUESSES; i++)
                self->after[style][previous][i] = no_guess;
}

/* Returns the place after the colon and its space, or NULL. As in JSON, a quoted key in braces
 * needs no space after its colon. */
static const char *skip_colon(const char *at, bool is_quoted, bool is_in_braces)
{
    if (is_quoted && *at++ != '"')
        return NULL;
    at += strspn(at, " ");
    if (*at++ != ':')
        return NULL;
    return *at == ' ' ? at + 1 : is_quoted && is_in_braces ? at : NULL;
}

/* Reads a key the slow way, and makes it the first of the guesses. */
static const key_text *fast_keys_learn(key_text guesses[KEY_GUESSES], const char *at,
                                       bool is_in_braces)
{
    const bool is_quoted = *at == '"';
    const span name = {at + is_quoted, strspn(at + is_quoted, "abcdefghijklmnopqrstuvwxyz_-")};
    const char *end = skip_colon(name.data + name.size, is_quoted, is_in_braces);
    if (!end || end - at > UINT8_MAX)
        return NULL;
    const size_t size = (size_t)(end - at);
    const key which = key_find(name);
    if (which == NO_KEY && !is_ignored_name(name))
        return NULL;
    key_text learnt = no_guess;
    if (size <= TEXT_START_SIZE)
        learnt.start = text_start_of((span){at, size});
    learnt.size = (uint8_t)size;
    learnt.name_start = (uint8_t)(name.data - at);
    learnt.name_size = (uint8_t)name.size;
    learnt.key = which;
    memmove(guesses + 1, guesses, (KEY_GUESSES - 1) * sizeof *guesses);
    guesses[0] = learnt;
    return guesses;
}

/* NULL unless the padded text starts with a key that is known or ignored. */
static inline const key_text *fast_keys_read(fast_keys *self, const char *at, key previous,
                                             bool is_in_braces)
{
    key_text *guesses = self->after[is_in_braces][previous];
    for (const key_text *guess = guesses; guess < guesses + KEY_GUESSES; guess++)
        if (has_text_start(at, &guess->start))
            return guess;
    return fast_keys_learn(guesses, at, is_in_braces);
}

/* Items of any form */

/* The reading of one item. Its steps return a place or NULL, as those for values do. */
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

/* Goes to the first token of a later line. That token must be within the block around the brackets,
 * and must not be --- or ... at the margin. libyaml allows tabs before it only if there is no
 * block. */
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
    if (!found || has_key(self->query.form->keys | self->item->empty_keys, found->key))
        return NULL;
    const key which = found->key;
    const span name = {at + found->name_start, found->name_size};
    const int32_t line = self->lines;
    span value;
    bool is_empty = false;
    at = skip_spaces(at + found->size);
    if (*at == '[' && which != NO_KEY && (key_table[which].is_list || which == KEY_EXPECT)) {
        int32_t lines = 0;
        at = read_list(
            (item_reader){.scanner = self->scanner, .marked = self->marked, .indent = self->indent},
            at, which == KEY_EXPECT ? ' ' : ',', &lines);
        self->lines += lines;
        value = buffer_span(&self->scanner->joined);
        self->item->has_list = true;
    } else {
        const char *start = at;
        at = read_scalar(self->marked, at, &value);
        is_empty = is_empty_value(which, value, value.data == start);
    }
    if (!at || at > self->limit)
        return NULL;
    if (which != NO_KEY)
        self->last_key = which;
    if (is_empty) {
        self->item->empty_keys |= KEY_BIT(which) & ~KEY_BIT(NO_KEY);
        return at;
    }
    if (which != KEY_OP)
        self->item->pairs[self->item->count++ % MAX_FORM_PAIRS] =
            (scanned_pair){name, value, which};
    if (which != NO_KEY)
        query_add(&self->query, which, name, value, line);
    else
        query_add_note(&self->query, name, value, 0);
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
    scanned_item item = {.lookahead = item_lookahead(layout)};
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
        item.empty_keys = 0;
        const char *end = style == ITEMS_AFTER_DASHES  ? read_item_after_dash(&self, start)
                          : style == ITEMS_IN_BRACKETS ? read_item_in_brackets(&self, start)
                                                       : read_item_on_line(&self, start);
        if (!end || end > self.limit || !may_end_item(end, layout) ||
            query_possible_root(self.query.form->keys, item.empty_keys) != NO_KEY)
            return false;
        item.text = span_between(start, end);
        form_piece *last =
            item_forms_learn(scanner->forms, self.marked, &item, &self.query.form->has_only_words);
        const uint32_t op_size = self.query.form->op.size;
        const uint32_t form = query_end(&self.query, scan->line, item.empty_keys);
        query_writer_close(&self.query, list);
        scan->at = (size_t)(end - self.marked.text);
        scan->line += (uint64_t)self.lines;
        if (last) {
            last->form = form;
            last->lines = (uint32_t)self.lines;
            last->op_size = op_size;
            last->lookahead = (uint32_t)item.lookahead;
        }
    }
}

bool item_scanner_take(item_scanner *self, item_scan *scan, query_list *list)
{
    self->forms->first = NULL;
    self->forms->count = 0;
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

bool item_may_start(const char *at, item_layout layout)
{
    return starts_item(at, layout);
}

void item_scanner_free(item_scanner *self)
{
    buffer_free(&self->word_ends);
    buffer_free(&self->joined);
    free(self->keys);
    free(self->forms);
}
