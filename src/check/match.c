#include "check/match.h"

#include "text/parse.h"

#include <math.h>

static bool is_gap(char byte, char separator)
{
    return byte == ' ' || byte == '\t' || is_line_end(byte) || byte == separator;
}

static bool is_wkt_punctuation(char byte)
{
    return byte == '(' || byte == ')' || byte == ',';
}

static span take_word(span *text, char separator)
{
    size_t start = 0;
    while (start < text->size && is_gap(text->data[start], separator))
        start++;
    size_t end = start;
    while (end < text->size && !is_gap(text->data[end], separator) &&
           !is_wkt_punctuation(text->data[end]))
        end++;
    end += end == start && end < text->size;
    const span word = {text->data + start, end - start};
    *text = span_from(*text, end);
    return word;
}

/* Two whole numbers may be keys that stand beside the degrees, so they must be the same text. */
static bool are_close_degrees(span wanted, span got)
{
    double a, b;
    return (span_has(wanted, '.') || span_has(got, '.')) &&
           parse_real(wanted, false, &a) == PARSE_OK && parse_real(got, false, &b) == PARSE_OK &&
           fabs(b) <= 180 && fabs(a - b) <= 1e-12;
}

bool match_start(span *wanted, span got, char separator, bool has_degrees)
{
    for (span word; (word = take_word(&got, separator)).size > 0;) {
        const span other = take_word(wanted, ' ');
        if (!span_equals(other, word) && !(has_degrees && are_close_degrees(other, word)))
            return false;
    }
    return true;
}

bool match_is_over(span wanted)
{
    return take_word(&wanted, ' ').size == 0;
}
