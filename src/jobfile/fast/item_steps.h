/* The steps by which the item scanner reads a value. The text ends with a NUL, which no step
 * accepts or goes past. Each takes a place in the text and returns the place after what it read, or
 * NULL. */
#ifndef JOBFILE_FAST_ITEM_STEPS_H
#define JOBFILE_FAST_ITEM_STEPS_H

#include "core/bits.h"
#include "jobfile/fast/item_scanner.h"
#include "text/utf8.h"
#include "text/word.h"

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

#endif
