#include "jobfile/fast/item_scanner.h"

#include "core/bits.h"
#include "jobfile/key_advice.h"
#include "jobfile/query_parser.h"
#include "text/memory.h"
#include "text/utf8.h"
#include "text/word.h"

#include <stdlib.h>

/* The steps by which the item scanner reads a value. The text ends with a NUL, which no step
 * accepts or goes past. Each takes a place in the text and returns the place after what it read, or
 * NULL. */

typedef struct {
    const char *text;
    const uint8_t *word_ends; /* from the kernel's mark_word_ends */
} marked_text;

#define ITEM_STEP static inline __attribute__((always_inline))

ITEM_STEP const char *skip_word(marked_text marked, const char *at)
{
    for (;; at += 56) {
        const size_t offset = (size_t)(at - marked.text);
        const uint64_t ends = load_word(marked.word_ends + offset / 8) >> offset % 8;
        if (__builtin_expect(ends != 0, 1))
            return at + lowest_bit(ends);
    }
}

ITEM_STEP const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* The size of a character that libyaml takes as plain text in a line, or 0. */
static inline size_t printable_size(const char *at)
{
    uint32_t code = 0;
    if (*at >= ' ' && *at <= '~')
        return 1;
    const size_t size = utf8_decode((span){at, 4}, &code);
    const bool is_odd = code < 0xa0 || code == 0x2028 || code == 0x2029 || code == 0xfeff ||
                        code == 0xfffe || code == 0xffff;
    return is_odd ? 0 : size;
}

/* Up to `stop`, a backslash where that would be an escape, or anything that is not printable. */
ITEM_STEP const char *skip_text(marked_text marked, const char *at, char stop)
{
    for (;;) {
        at = skip_word(marked, at);
        const size_t size = *at == stop || (*at == '\\' && stop == '"') ? 0 : printable_size(at);
        if (size == 0)
            return at;
        at += size;
    }
}

/* Words, with spaces and harmless characters among them. It has no space at its end. */
static inline const char *skip_loose_plain(marked_text marked, const char *at)
{
    for (;;) {
        const char *next = skip_spaces(at);
        const size_t size = (*next & 0x80) ? printable_size(next) : span_has(SPAN("+()="), *next);
        const char *end = skip_word(marked, next + size);
        if (end == next)
            return at;
        at = end;
    }
}

ITEM_STEP const char *read_plain(marked_text marked, const char *at, span *value)
{
    const char *end = skip_word(marked, at);
    if (__builtin_expect(*end != ',' && *end != '\n' && *end != '}' && *end != '\r', 0))
        end = skip_loose_plain(marked, end);
    *value = span_between(at, end);
    /* A dash by itself would start a list, and curly quotes have their message. */
    const bool is_doubtful = (at[0] == '-') & ((value->size == 1) | (at[1] == ' '));
    return value->size == 0 || is_doubtful ? NULL : end;
}

ITEM_STEP const char *read_scalar(marked_text marked, const char *at, span *value)
{
    if (*at == '\'' || *at == '"') {
        const char *end = skip_text(marked, at + 1, *at);
        *value = span_between(at + 1, end);
        at = *end == *at ? end + 1 : NULL;
    } else {
        at = read_plain(marked, at, value);
    }
    return value->data[0] == '\xe2' && value->data[1] == '\x80' ? NULL : at;
}

/* Where items start and end */

ITEM_STEP bool item_scan_goes_on(const item_scan *self, const query_list *list)
{
    return self->at < self->stop && !(self->stops_when_full && query_list_is_full(list));
}

ITEM_STEP const char *skip_indent(const char *at)
{
    for (;; at += 8) {
        const uint64_t others = load_word(at) ^ EACH_BYTE(' ');
        if (others != 0)
            return at + lowest_bit(others) / 8;
    }
}

ITEM_STEP bool has_indent(const char *at, size_t indent)
{
    if (indent <= 8)
        return ((load_word(at) ^ EACH_BYTE(' ')) & last_index(8 * (unsigned)indent)) == 0;
    return (size_t)(skip_indent(at) - at) >= indent;
}

ITEM_STEP bool is_visible_or_space(char byte)
{
    return (uint8_t)(byte - ' ') <= '~' - ' ';
}

/* libyaml looks four characters past the dash or comma that ends an item. If it refused one of
 * those the item would never be given, so they must be ones that it takes. */
ITEM_STEP bool starts_item(const char *at, item_layout layout)
{
    if (layout.style == ITEMS_IN_BRACKETS)
        return at[0] == '{' && (is_visible_or_space(at[1]) || is_line_end(at[1])) &&
               (is_visible_or_space(at[2]) || is_line_end(at[2]) || at[2] == '\t');
    const size_t indent = (size_t)layout.indent;
    return has_indent(at, indent) && at[indent] == '-' && at[indent + 1] == ' ' &&
           is_visible_or_space(at[indent + 2]) && is_visible_or_space(at[indent + 3]);
}

/* Whether an item may be taken if it ends here. A line of JSON needs nothing to follow it. */
ITEM_STEP bool may_end_item(const char *at, item_layout layout)
{
    return layout.style == ITEMS_ON_LINES || starts_item(at, layout);
}

/* How many bytes that looks at. */
ITEM_STEP size_t item_lookahead(item_layout layout)
{
    return layout.style == ITEMS_ON_LINES      ? 0
           : layout.style == ITEMS_IN_BRACKETS ? 3
                                               : (size_t)layout.indent + 4;
}

/* The first bytes of a text, kept so that padded text is compared with them in two steps. */

enum { TEXT_START_SIZE = 16 };

typedef struct {
    uint64_t words[2], masks[2];
} text_start;

static inline text_start text_start_of(span padded)
{
    text_start self;
    for (size_t i = 0; i < 2; i++) {
        const size_t size = smaller(padded.size - smaller(padded.size, 8 * i), 8);
        self.masks[i] = last_index(8 * (unsigned)size);
        self.words[i] = load_word(padded.data + 8 * i) & self.masks[i];
    }
    return self;
}

static inline bool has_text_start(const char *padded, const text_start *start)
{
    return (load_word(padded) & start->masks[0]) == start->words[0] &&
           (load_word(padded + 8) & start->masks[1]) == start->words[1];
}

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

/* Takes items that are written just as an earlier one was, but for their values.
 *
 * A long list has few forms of item. A form is the text around an item's values:
 *
 *     - {op: move, dx: 2, dy: 1}     is     `- {op: move, dx: `  word  `, dy: `  word  `}\n`
 *
 * Once the item scanner has accepted an item, it would accept the same text around any other
 * values, with the same keys and lines. So such an item needs only its pieces compared, and shares
 * the first one's query_form. The operation, and a key with a null, are part of the text. The forms
 * are kept as a tree of pieces, and those that start alike share them. */

enum { MAX_FORM_PAIRS = 16, MAX_FORM_PIECES = 256, ECHOED_NAME_ROOM = 16 };
enum { MAX_PIECE_SIZE = 120, MAX_VALUE_SIZE = 120 };

_Static_assert((int)MAX_PIECE_SIZE <= BUFFER_SLACK, "a piece is compared past the end of the text");
_Static_assert((MAX_FORM_PAIRS + 1) * (MAX_PIECE_SIZE + MAX_VALUE_SIZE) <= MAX_ITEM_SIZE,
               "an item of a known form is never too long");

/* The text before a value; or that after an item's last, with the start of the next item. */
typedef struct form_piece {
    text_start start;
    struct form_piece *next;  /* the first to try after its value; NULL at an item's end */
    struct form_piece *other; /* to try if this one does not fit */
    size_t size;

    /* Of the pair whose value follows */
    char echoed_name[ECHOED_NAME_ROOM]; /* with its = */
    size_t name_size;
    size_t name_back; /* the name starts this far before the value */
    key key;          /* NO_KEY for one that is ignored */
    bool takes_text;  /* and not only a single word, which is quicker to read */

    /* Of the item, in its last piece */
    uint32_t form, lines, op_size, lookahead;

    char text[MAX_PIECE_SIZE];
} form_piece;

/* Those of one scan, as their numbers are one list's. It must not move. */
typedef struct item_forms {
    form_piece *first;
    size_t count;
    form_piece pieces[MAX_FORM_PIECES];
} item_forms;

typedef struct {
    span name, value;
    key key;
} scanned_pair;

/* An item that the scanner has accepted. */
typedef struct {
    span text;
    size_t lookahead; /* the bytes after it that may_end_item has accepted */
    bool has_list;
    key_set empty_keys;
    size_t count; /* which may be more than are kept */
    scanned_pair pairs[MAX_FORM_PAIRS];
} scanned_item;

/* The list's room is reserved for this much at a time. */
enum { ITEMS_AT_ONCE = 64, TEXT_AT_ONCE = 8 << 10 };

/* Piece i is before value i, and the last is after them all. */
static span piece_text(const scanned_item *item, size_t i)
{
    const span before = i > 0 ? item->pairs[i - 1].value : (span){item->text.data, 0};
    return span_between(before.data + before.size,
                        i < item->count ? item->pairs[i].value.data
                                        : item->text.data + item->text.size + item->lookahead);
}

static bool can_learn(const scanned_item *item)
{
    /* A form with a comment in it would seldom match again. */
    if (item->has_list || item->count > MAX_FORM_PAIRS || span_has(item->text, '#'))
        return false;
    for (size_t i = 0; i <= item->count; i++)
        if (piece_text(item, i).size > MAX_PIECE_SIZE ||
            (i < item->count && item->pairs[i].key != NO_KEY &&
             item->pairs[i].name.size >= ECHOED_NAME_ROOM))
            return false;
    /* In another item, a CR at the end could be the first half of a CRLF. */
    return item->text.data[item->text.size - 1] != '\r';
}

static form_piece *add_piece(item_forms *self, const scanned_item *item, size_t i)
{
    const span text = piece_text(item, i);
    form_piece *piece = &self->pieces[self->count++];
    *piece = (form_piece){.start = text_start_of(text), .size = text.size};
    memcpy(piece->text, text.data, text.size);
    if (i < item->count) {
        const scanned_pair *pair = &item->pairs[i];
        memcpy(piece->echoed_name, pair->name.data, ECHOED_NAME_ROOM);
        piece->echoed_name[pair->name.size % ECHOED_NAME_ROOM] = '=';
        piece->name_size = pair->name.size;
        piece->name_back = (size_t)(pair->value.data - pair->name.data);
        piece->key = pair->key;
    }
    return piece;
}

static bool is_one_word(marked_text marked, span value)
{
    return skip_word(marked, value.data) == value.data + value.size;
}

/* Returns the last piece of the item's form, or NULL if it cannot be learnt. A new piece is tried
 * before the others, so one that takes text hides its like that takes only words. */
static form_piece *item_forms_learn(item_forms *self, marked_text marked, const scanned_item *item,
                                    bool *has_only_words)
{
    *has_only_words = self->count + MAX_FORM_PAIRS < MAX_FORM_PIECES && can_learn(item);
    if (!*has_only_words)
        return NULL;
    form_piece **first = &self->first;
    for (size_t i = 0;; i++) {
        const bool is_text = i < item->count && !is_one_word(marked, item->pairs[i].value);
        form_piece *piece = *first;
        while (piece && !span_equals((span){piece->text, piece->size}, piece_text(item, i)))
            piece = piece->other;
        if (!piece || (is_text && !piece->takes_text)) {
            piece = add_piece(self, item, i);
            piece->takes_text = is_text;
            piece->other = *first;
            *first = piece;
        }
        *has_only_words &= !piece->takes_text;
        if (i == item->count)
            return piece;
        first = &piece->next;
    }
}

ITEM_STEP bool is_written_at(const form_piece *piece, const char *at)
{
    if (!has_text_start(at, &piece->start))
        return false;
    for (size_t end = piece->size; end > TEXT_START_SIZE; end -= 8)
        if (load_word(at + end - 8) != load_word(piece->text + end - 8))
            return false;
    return true;
}

/* A lone dash, a null and a NaN are not values. For speed this compares only those bits of the last
 * three letters that "null" and "nan" share, and the slower reading takes any other such word. */
ITEM_STEP bool is_surely_a_value(span word)
{
    const uint32_t unshared = 0xff202020 | ('u' ^ 'n') | ('l' ^ 'a') << 8 | ('l' ^ 'n') << 16;
    const uint32_t end = (uint32_t)load_word(word.data + word.size - 3) | unshared;
    return word.size - (word.data[0] == '-') - 1 < MAX_VALUE_SIZE - 1 &&
           end != ((uint32_t)load_word("nan     ") | unshared);
}

/* The value after a piece that takes text, or nothing. Its opening quote is the piece's end. */
static __attribute__((noinline)) span read_text_value(marked_text marked, const char *at)
{
    span value;
    const bool is_quoted = at[-1] == '"' || at[-1] == '\'';
    const bool is_read = (is_quoted || *at != ' ') && read_scalar(marked, at - is_quoted, &value) &&
                         value.data == at;
    return is_read ? value : (span){at, 0};
}

/* Puts an item's values, and moves `start` past it. Returns its last piece, or NULL if no form
 * fits. */
ITEM_STEP const form_piece *put_known_item(const form_piece *piece, marked_text marked,
                                           const char **start, query_echo *echo,
                                           query_writer *writer)
{
    for (const char *at = *start;;) {
        const char *after = at + piece->size;
        const bool fits = is_written_at(piece, at);
        if (fits && !piece->next) {
            *start = after - piece->lookahead;
            return piece;
        }
        const span value = !fits ? (span){after, 0}
                           : __builtin_expect(piece->takes_text, 0)
                               ? read_text_value(marked, after)
                               : span_between(after, skip_word(marked, after));
        if (!fits || !is_surely_a_value(value)) {
            piece = piece->other;
            if (!piece)
                return NULL;
            continue;
        }
        if (__builtin_expect(piece->key <= KEY_TO, 1)) {
            memcpy(echo->end, piece->echoed_name, ECHOED_NAME_ROOM);
            echo->end += piece->name_size + 1;
            query_put_echoed(echo, value);
        } else if (piece->key != NO_KEY) {
            *echo->next_value++ = query_put_label(writer, value);
        } else {
            query_add_note(writer, (span){after - piece->name_back, piece->name_size}, value, 0);
        }
        at = after + value.size;
        piece = piece->next;
    }
}

/* What a run of known items needs only once for each. */
typedef struct {
    query_writer writer;
    const form_piece *first;
    const char *at, *stop;
    const query *last_query;
    uint64_t line;
    char *label_start; /* of the present item */
} known_run;

/* Returns false if it stopped at an item of no known form. It is not inlined, so that the run stays
 * in memory and leaves the registers to the loop over values. */
static __attribute__((noinline)) bool put_known_items(known_run *run, marked_text marked)
{
    query_writer *writer = &run->writer;
    query_echo echo = writer->echo;
    for (const char *at = run->at; at < run->stop && writer->query < run->last_query;
         run->at = at) {
        run->label_start = writer->label_end;
        const form_piece *last = put_known_item(run->first, marked, &at, &echo, writer);
        if (!last) {
            writer->label_end = run->label_start;
            return false;
        }
        /* The list fills up as if each query had its own op, as it has when libyaml reads it. */
        writer->label_end += last->op_size;
        writer->echo = echo;
        query_end_like(writer, last->form, run->line);
        run->line += last->lines;
    }
    return true;
}

/* The same, for up to `count` items of a scan. */
static bool take_known_items(const item_forms *self, marked_text marked, item_scan *scan,
                             size_t count, query_list *list)
{
    /* No query is longer than its item. */
    known_run run = {.writer = query_writer_open(list, count, TEXT_AT_ONCE + MAX_ITEM_SIZE),
                     .first = self->first,
                     .at = marked.text + scan->at,
                     .stop = marked.text + smaller(scan->stop, scan->at + TEXT_AT_ONCE),
                     .line = scan->line};
    run.last_query = run.writer.query + count;
    const bool are_all_known = put_known_items(&run, marked);
    query_writer_close(&run.writer, list);
    scan->at = (size_t)(run.at - marked.text);
    scan->line = run.line;
    return are_all_known;
}

/* As many as cannot overfill the list, so that it ends at the same query as under libyaml. */
static size_t count_items_at_once(const item_scan *scan, const query_list *list)
{
    if (!scan->stops_when_full)
        return ITEMS_AT_ONCE;
    const size_t most_text = 5 * (size_t)(TEXT_AT_ONCE + MAX_ITEM_SIZE);
    return query_list_text_size(list) + most_text > FULL_LIST_TEXT
               ? 1
               : smaller(ITEMS_AT_ONCE, FULL_LIST_QUERIES - query_count(list));
}

/* Adds queries and moves the scan past them, up to the first item of another form. */
static void item_forms_take(const item_forms *self, marked_text marked, item_scan *scan,
                            query_list *list)
{
    while (self->first && item_scan_goes_on(scan, list) &&
           take_known_items(self, marked, scan, count_items_at_once(scan, list), list))
        continue;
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
