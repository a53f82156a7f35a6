#include "text/span.h"

#include "text/word.h"

#include "text/memory.h"

#include <stdint.h>

bool span_contains(span text, span part)
{
    return text.size >= part.size && memmem(text.data, text.size, part.data, part.size) != NULL;
}

bool span_equals_any_case(span a, span b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (to_lower(a.data[i]) != to_lower(b.data[i]))
            return false;
    return true;
}

bool span_is(span text, const char *word)
{
    for (size_t i = 0; i < text.size; i++)
        if (word[i] == '\0' || to_lower(text.data[i]) != to_lower(word[i]))
            return false;
    return word[text.size] == '\0';
}

bool span_is_among(span text, const char *words)
{
    for (span rest = span_of(words), word; span_split(&rest, ' ', &word);)
        if (span_equals_any_case(text, word))
            return true;
    return false;
}

static bool is_space(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_no_break_space(const char *pair)
{
    return pair[0] == '\xc2' && pair[1] == '\xa0';
}

span span_trim(span text)
{
    while (text.size > 0) {
        if (is_space(text.data[0]))
            text = span_from(text, 1);
        else if (is_space(text.data[text.size - 1]))
            text.size--;
        else if (text.size > 1 && is_no_break_space(text.data))
            text = span_from(text, 2);
        else if (text.size > 1 && is_no_break_space(text.data + text.size - 2))
            text.size -= 2;
        else
            break;
    }
    return text;
}

bool span_split(span *rest, char separator, span *piece)
{
    if (!rest->data)
        return false;
    const char *found = memchr(rest->data, separator, rest->size);
    *piece = found ? span_between(rest->data, found) : *rest;
    *rest = found ? span_from(*rest, piece->size + 1) : (span){NULL, 0};
    return true;
}

static inline uint8_t starts_line_end(const char *at)
{
    return (uint8_t)((at[0] == '\r') | ((at[0] == '\n') & (at[-1] != '\r')));
}

/* In blocks of a fixed size, which compilers turn into vector code. */
size_t span_count_line_ends(span text)
{
    enum { BLOCK = 128 };
    size_t count = text.size > 0 && is_line_end(text.data[0]), at = 1;
    for (; at + BLOCK <= text.size; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block += starts_line_end(text.data + at + i);
        count += in_block;
    }
    for (; at < text.size; at++)
        count += starts_line_end(text.data + at);
    return count;
}

char *span_copy(span text)
{
    char *copy = allocate(text.size + 1, 1);
    if (text.size > 0)
        memcpy(copy, text.data, text.size);
    return copy;
}

/* A JSON job file may be one long line, so most of it is passed a word at a time. */
span span_first_line(span text)
{
    size_t size = 0;
    while (size + 8 <= text.size && (word_find(load_word(text.data + size), '\n') |
                                     word_find(load_word(text.data + size), '\r')) == 0)
        size += 8;
    while (size < text.size && !is_line_end(text.data[size]))
        size++;
    return (span){text.data, size};
}
