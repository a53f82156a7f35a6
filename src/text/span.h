/* A view of bytes that something else owns. It may hold NULs and has no terminator. */
#ifndef TEXT_SPAN_H
#define TEXT_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} span;

#define SPAN(literal) ((span){(literal), sizeof(literal) - 1})

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline span span_between(const char *start, const char *end)
{
    return (span){start, (size_t)(end - start)};
}

static inline span span_from(span text, size_t offset)
{
    return (span){text.data + offset, text.size - offset};
}

static inline bool span_equals(span a, span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_starts_with(span text, span prefix)
{
    return text.size >= prefix.size && span_equals((span){text.data, prefix.size}, prefix);
}

static inline bool span_has(span text, char byte)
{
    return text.size > 0 && memchr(text.data, byte, text.size) != NULL;
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline char to_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

/* Without its line end. */
span span_first_line(span text);

/* Takes the digits that *rest starts with. */
static inline span span_take_digits(span *rest)
{
    size_t count = 0;
    while (count < rest->size && is_digit(rest->data[count]))
        count++;
    const span digits = {rest->data, count};
    *rest = span_from(*rest, count);
    return digits;
}

bool span_contains(span text, span part);
bool span_equals_any_case(span a, span b);

/* Whether the text is this word, in any case. */
bool span_is(span text, const char *word);

/* The same for any of several words, which have spaces between them. */
bool span_is_among(span text, const char *words);

/* Drops spaces, tabs and no-break spaces from both ends. */
span span_trim(span text);

/* Takes the text up to a separator from *rest. Once the last piece is taken, it returns false. */
bool span_split(span *rest, char separator, span *piece);

/* LF, CR and CRLF count as one each. */
size_t span_count_line_ends(span text);

/* A copy with a terminator, for the caller to free. */
char *span_copy(span text) __attribute__((returns_nonnull));

#endif
