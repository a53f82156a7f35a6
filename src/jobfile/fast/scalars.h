/* The steps by which the item scanner reads a value. The text ends with a NUL, which no step
 * accepts or goes past. Each takes a place in the text and returns the place after what it read, or
 * NULL. */
#ifndef JOBFILE_FAST_SCALARS_H
#define JOBFILE_FAST_SCALARS_H

#include "jobfile/yaml/event.h"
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
    /* A dash by itself would start a list, and nulls and curly quotes have their messages. */
    const bool is_doubtful = (at[0] == '-') & ((value->size == 1) | (at[1] == ' '));
    if (value->size == 0 || is_doubtful ||
        (value->size == 4 && to_lower(*at) == 'n' && is_null_word(*value)))
        return NULL;
    return end;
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

#endif
