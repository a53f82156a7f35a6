#include "check/match.h"

#include "format/csv/csv.h"
#include "text/parse.h"

#include <math.h>

static bool is_gap(char byte)
{
    return byte == ' ' || byte == '\t' || is_line_end(byte);
}

static bool is_wkt_punctuation(char byte)
{
    return byte == '(' || byte == ')' || byte == ',';
}

/* Each of WKT's brackets and commas is a word, so that the spaces around them do not matter. */
static span take_word(span *text)
{
    size_t start = 0;
    while (start < text->size && is_gap(text->data[start]))
        start++;
    size_t end = start;
    while (end < text->size && !is_gap(text->data[end]) && !is_wkt_punctuation(text->data[end]))
        end++;
    end += end == start && end < text->size;
    const span word = {text->data + start, end - start};
    *text = span_from(*text, end);
    return word;
}

/* R writes 100000 as 1e+05. An exponent is only read where no digit can have been rounded away. */
static bool parse_whole(span text, uint128 *magnitude, bool *negative)
{
    qb_offset small;
    const parse_status status = parse_index(text, false, magnitude, negative);
    const bool has_exponent = span_has(text, 'e') || span_has(text, 'E');
    if (status == PARSE_OK || !has_exponent)
        return status == PARSE_OK || status == PARSE_ROUNDED;
    if (parse_integer(text, false, &small) != PARSE_OK)
        return false;
    *magnitude = small.magnitude;
    *negative = small.negative;
    return true;
}

static bool are_same_whole_number(span written, span given)
{
    uint128 a, b;
    bool a_is_negative, b_is_negative;
    return parse_whole(written, &a, &a_is_negative) && parse_whole(given, &b, &b_is_negative) &&
           a == b && a_is_negative == b_is_negative;
}

static bool are_close_degrees(span written, span given)
{
    double a, b;
    return parse_real(written, false, &a) == PARSE_OK && parse_real(given, false, &b) == PARSE_OK &&
           fabs(b) <= 180 && fabs(a - b) <= 1e-12;
}

/* A spreadsheet keeps 15 digits, and other libraries round metres differently. */
static bool are_close_measures(span written, span given)
{
    double a, b;
    return parse_real(written, false, &a) == PARSE_OK && parse_real(given, false, &b) == PARSE_OK &&
           fabs(a - b) <= 1e-12 * fabs(b);
}

static bool words_match(span written, span given, column_type type)
{
    if (span_equals(written, given))
        return true;
    if (type == COLUMN_MEASURE)
        return are_close_measures(written, given);
    if (type == COLUMN_DEGREES || type == COLUMN_WKT)
        return are_close_degrees(written, given);
    return (type == COLUMN_INDEX || type == COLUMN_NUMBER) && are_same_whole_number(written, given);
}

static bool is_list_mark(char byte)
{
    return span_has(SPAN(",[]\"'"), byte);
}

/* A table may hold a list as 2,1 or [2, 1], or as JSON and pandas write one of strings. */
static span take_item(span *text)
{
    while (text->size > 0 && (is_gap(text->data[0]) || is_list_mark(text->data[0])))
        *text = span_from(*text, 1);
    span item = {text->data, 0};
    while (item.size < text->size && !is_gap(item.data[item.size]) &&
           !is_list_mark(item.data[item.size]))
        item.size++;
    *text = span_from(*text, item.size);
    return item;
}

bool match_next_column(span *written, span given, column_type type)
{
    /* In WKT or a path, such marks are part of the result. */
    bool may_be_item = true;
    for (size_t i = 0; i < given.size; i++)
        may_be_item &= !is_list_mark(given.data[i]) && !is_wkt_punctuation(given.data[i]);
    for (span word; (word = take_word(&given)).size > 0;)
        if (!words_match(may_be_item ? take_item(written) : take_word(written), word, type))
            return false;
    return true;
}

bool match_is_over(span written)
{
    return take_item(&written).size == 0;
}

bool match_result(span written, span given, uint64_t digit_words)
{
    const bool has_degrees = span_has(given, '.');
    unsigned place = 0;
    written = match_unwrap(written);
    for (span word; (word = take_word(&given)).size > 0; place += place < 63) {
        const span other = take_word(&written);
        const bool is_digits = digit_words >> place & 1;
        if (!words_match(other, word, is_digits ? COLUMN_DIGITS : COLUMN_NUMBER) &&
            !(has_degrees && (span_has(other, '.') || span_has(word, '.')) &&
              are_close_degrees(other, word)))
            return false;
    }
    return take_word(&written).size == 0;
}

/* A number with a leading 0 is not plain: in a column that is only passed through, it may be a
 * quadkey or a postcode. */
static bool is_plain_number(span text)
{
    return text.size > 0 && (is_digit(text.data[0]) || text.data[0] == '-') &&
           !(text.size > 1 && text.data[0] == '0' &&
             (is_digit(text.data[1]) || to_lower(text.data[1]) == 'x'));
}

span match_unwrap(span text)
{
    if (span_starts_with(text, SPAN("'")) && formula_computes(span_from(text, 1)))
        return span_from(text, 1);
    return span_starts_with(text, SPAN("=\"")) ? parse_unwrap(text) : text;
}

bool match_field(span written, span given, column_type type)
{
    written = match_unwrap(written);
    given = match_unwrap(given);
    if (type == COLUMN_UNCOMPARED || span_equals(written, given))
        return true;
    if (type == COLUMN_TEXT)
        return is_plain_number(written) && is_plain_number(given) &&
               are_same_whole_number(written, given);
    if (type == COLUMN_WKT)
        return match_next_column(&written, given, type) && take_word(&written).size == 0;
    return words_match(written, given, type);
}
