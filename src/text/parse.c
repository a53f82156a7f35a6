#include "text/parse.h"

#include "text/buffer.h"
#include "text/memory.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A whole number of this many digits, and so below this limit, survives a trip through a double. */
enum { FLOAT_SAFE_DIGITS = 15 };
static const uint64_t float_safe_limit = UINT64_C(1000000000000000);

typedef struct {
    bool negative;
    span whole, fraction;
    char mark; /* '.', ',' or 0 */
    bool has_exponent;
    int64_t exponent;
} numeral;

static bool take(span *rest, span prefix)
{
    const bool found = span_starts_with(*rest, prefix);
    if (found)
        *rest = span_from(*rest, prefix.size);
    return found;
}

/* Returns whether it was a minus, be it a hyphen or U+2212. */
static bool take_sign(span *rest)
{
    return !take(rest, SPAN("+")) && (take(rest, SPAN("-")) || take(rest, SPAN("\xe2\x88\x92")));
}

/* The last two marks are no-break spaces. */
static bool take_group_mark(span *rest)
{
    static const char *const marks[] = {",", ".", "'", " ", "_", "\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (take(rest, span_of(marks[i])))
            return true;
    return false;
}

span parse_unwrap(span text)
{
    text = span_trim(text);
    if (!span_starts_with(text, SPAN("=\"")))
        return text;
    /* A CSV field's doubled quotes may still be there. */
    span inner = span_from(text, 1);
    for (size_t layers = 0;
         layers < 2 && inner.size >= 2 && inner.data[0] == '"' && inner.data[inner.size - 1] == '"';
         layers++)
        inner = (span){inner.data + 1, inner.size - 2};
    return inner.size + 1 < text.size ? inner : text;
}

/* Whether a thousands separator may stand here: before three digits, and after one to three. */
static bool parts_thousands(span number, size_t at)
{
    span after = span_from(number, at + 1);
    size_t start = at;
    while (start > 0 && is_digit(number.data[start - 1]))
        start--;
    const bool is_first = start == 0 || number.data[start - 1] != number.data[at];
    return span_take_digits(&after).size == 3 && start < at && at - start <= 3 &&
           !(is_first && number.data[start] == '0');
}

parse_status parse_respell(span *text, char decimal_mark, char room[static RESPELT_SIZE])
{
    const span number = parse_unwrap(*text);
    if (number.size > RESPELT_SIZE)
        return PARSE_MALFORMED;
    size_t size = 0;
    bool is_whole_part = true;
    for (size_t at = 0; at < number.size; at++) {
        const char next = number.data[at];
        is_whole_part &= next != decimal_mark && next != 'e' && next != 'E';
        if (next == decimal_mark)
            room[size++] = '.';
        else if (next != '.' && next != ',')
            room[size++] = next;
        else if (!is_whole_part || !parts_thousands(number, at))
            return PARSE_OTHER_MARK;
    }
    *text = (span){room, size};
    return PARSE_OK;
}

static parse_status split_numeral(span text, numeral *parts)
{
    span rest = parse_unwrap(text);
    *parts = (numeral){.negative = take_sign(&rest)};
    parts->whole = span_take_digits(&rest);
    if (take(&rest, SPAN(".")) || take(&rest, SPAN(","))) {
        parts->mark = rest.data[-1];
        parts->fraction = span_take_digits(&rest);
    }
    if (parts->whole.size + parts->fraction.size == 0)
        return PARSE_MALFORMED;
    if (take(&rest, SPAN("e")) || take(&rest, SPAN("E"))) {
        const bool negative = take_sign(&rest);
        const span digits = span_take_digits(&rest);
        if (digits.size == 0)
            return PARSE_MALFORMED;
        /* No text is long enough to tell a larger exponent from this one. */
        for (size_t i = 0; i < digits.size && parts->exponent < INT32_MAX; i++)
            parts->exponent = parts->exponent * 10 + (digits.data[i] - '0');
        parts->exponent = negative ? -parts->exponent : parts->exponent;
        parts->has_exponent = true;
    }
    if (rest.size == 0)
        return PARSE_OK;
    /* A group of three digits is on one side of the second mark: 1 234, or 1,234.5. */
    const size_t least = parts->fraction.size == 3 ? 1 : 3;
    return take_group_mark(&rest) && span_take_digits(&rest).size >= least ? PARSE_GROUPED
                                                                           : PARSE_MALFORMED;
}

static unsigned digit_at(const numeral *parts, size_t place)
{
    if (place < parts->whole.size)
        return (unsigned)(parts->whole.data[place] - '0');
    place -= parts->whole.size;
    return place < parts->fraction.size ? (unsigned)(parts->fraction.data[place] - '0') : 0;
}

static parse_status whole_value(const numeral *parts, bool dot_groups, uint128 *value)
{
    if (parts->mark == ',' || (dot_groups && parts->fraction.size == 3 && !parts->has_exponent))
        return PARSE_GROUPED;
    const int64_t written = (int64_t)(parts->whole.size + parts->fraction.size);
    const int64_t units = (int64_t)parts->whole.size + parts->exponent;
    *value = 0;
    for (int64_t place = 0; place < written || (place < units && *value != 0); place++) {
        const unsigned digit = digit_at(parts, (size_t)place);
        if (place >= units && digit != 0)
            return PARSE_FRACTION;
        if (place < units &&
            (*value > UINT128_MAX / 10 || __builtin_add_overflow(*value * 10, digit, value)))
            return PARSE_TOO_LARGE;
    }
    return PARSE_OK;
}

static parse_status hex_value(span text, uint128 *value)
{
    static const char digits[] = "0123456789abcdef";
    span rest = parse_unwrap(text);
    take_sign(&rest);
    if (!(take(&rest, SPAN("0x")) || take(&rest, SPAN("0X"))) || rest.size == 0)
        return PARSE_MALFORMED;
    bool is_too_large = false;
    *value = 0;
    for (size_t i = 0; i < rest.size; i++) {
        const char *digit = memchr(digits, to_lower(rest.data[i]), sizeof digits - 1);
        if (!digit)
            return PARSE_MALFORMED;
        is_too_large |= *value > UINT128_MAX / 16;
        *value = *value * 16 + (unsigned)(digit - digits);
    }
    return is_too_large ? PARSE_TOO_LARGE : PARSE_OK;
}

parse_status parse_integer(span text, bool dot_groups, qb_offset *value)
{
    numeral parts;
    uint128 magnitude = 0;
    parse_status status = split_numeral(text, &parts);
    if (status == PARSE_OK)
        status = whole_value(&parts, dot_groups, &magnitude);
    else if (status == PARSE_MALFORMED)
        status = hex_value(text, &magnitude);
    if (status != PARSE_OK)
        return status;
    if (magnitude > UINT64_MAX)
        return PARSE_TOO_LARGE;
    if ((parts.mark || parts.has_exponent) && magnitude >= float_safe_limit)
        return PARSE_ROUNDED;
    *value = (qb_offset){(uint64_t)magnitude, parts.negative && magnitude != 0};
    return PARSE_OK;
}

parse_status parse_index(span text, bool dot_groups, uint128 *magnitude, bool *negative)
{
    numeral parts;
    parse_status status = split_numeral(text, &parts);
    if (status == PARSE_OK)
        status = parts.has_exponent ? PARSE_ROUNDED : whole_value(&parts, dot_groups, magnitude);
    else if (status == PARSE_MALFORMED)
        status = hex_value(text, magnitude);
    *negative = status == PARSE_OK && parts.negative && *magnitude != 0;
    return status == PARSE_OK && parts.mark && parts.whole.size > FLOAT_SAFE_DIGITS ? PARSE_ROUNDED
                                                                                    : status;
}

parse_status parse_cell_digits(span text, span *digits)
{
    numeral parts;
    *digits = parse_unwrap(text);
    if (split_numeral(text, &parts) != PARSE_OK)
        return PARSE_OK;
    if (parts.has_exponent)
        return PARSE_ROUNDED;
    /* 1.000 may be a thousand. Any other run of zeros is how a float was printed. */
    bool is_float = parts.mark == '.' && parts.whole.size > 0 && parts.fraction.size % 3 != 0;
    for (size_t i = 0; i < parts.fraction.size; i++)
        is_float = is_float && parts.fraction.data[i] == '0';
    if (is_float)
        digits->size -= parts.fraction.size + 1;
    return is_float && parts.whole.size > FLOAT_SAFE_DIGITS ? PARSE_ROUNDED : PARSE_OK;
}

/* The text has no decimal mark, so the locale cannot matter. */
static double ask_libc(const numeral *parts)
{
    buffer text = {0};
    buffer_add(&text, parts->whole);
    buffer_add(&text, parts->fraction);
    buffer_printf(&text, "e%" PRId64, parts->exponent - (int64_t)parts->fraction.size);
    const double value = strtod(buffer_string(&text), NULL);
    buffer_free(&text);
    return value;
}

static parse_status split_real(span text, bool decimal_comma, numeral *parts)
{
    const parse_status status = split_numeral(text, parts);
    return status == PARSE_OK && parts->mark == ',' && !decimal_comma ? PARSE_GROUPED : status;
}

parse_status parse_real(span text, bool decimal_comma, double *value)
{
    numeral parts;
    const parse_status status = split_real(text, decimal_comma, &parts);
    if (status != PARSE_OK)
        return status;
    const size_t written = parts.whole.size + parts.fraction.size;
    double magnitude;
    if (written < COUNT_OF(powers_of_ten) && !parts.has_exponent) {
        uint64_t digits = 0;
        for (size_t place = 0; place < written; place++)
            digits = digits * 10 + digit_at(&parts, place);
        magnitude = divide_exactly(digits, parts.fraction.size);
    } else {
        magnitude = ask_libc(&parts);
    }
    if (isinf(magnitude))
        return PARSE_TOO_LARGE;
    *value = parts.negative ? -magnitude : magnitude;
    return PARSE_OK;
}

parse_status parse_decimal(span text, bool decimal_comma, parsed_decimal *value)
{
    numeral parts;
    const parse_status status = split_real(text, decimal_comma, &parts);
    if (status != PARSE_OK)
        return status;
    const size_t written = parts.whole.size + parts.fraction.size;
    size_t first = 0;
    while (first < written && digit_at(&parts, first) == 0)
        first++;
    *value = (parsed_decimal){.negative = parts.negative,
                              .mark = parts.mark,
                              .looks_grouped = first == 0 && parts.whole.size - 1 < 3 &&
                                               parts.fraction.size == 3 && !parts.has_exponent};
    const int64_t units = (int64_t)parts.whole.size + parts.exponent;
    const int64_t top_place = units - 1 - (int64_t)first;
    if (first == written || top_place < DECIMAL_LEAST_PLACE)
        return PARSE_OK;
    if (top_place >= DBL_MAX_10_EXP && isinf(ask_libc(&parts)))
        return PARSE_TOO_LARGE;
    const size_t end = smaller(written, first + DECIMAL_DIGITS);
    for (size_t place = first; place < end; place++)
        value->digits = value->digits * 10 + digit_at(&parts, place);
    value->exponent = (int)(units - (int64_t)end);
    return PARSE_OK;
}

bool parse_boolean(span text, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    text = span_trim(text);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (span_is(text, words[i])) {
            *value = i % 2 == 1;
            return true;
        }
    }
    return false;
}

bool is_missing_value(span text)
{
    static const char *const spellings[] = {"na", "n/a", "null", "nan", "none", "#n/a", "\\n"};
    text = span_trim(text);
    /* No spelling ends in a digit, so numbers are spared the search. */
    if (text.size == 0 || is_digit(text.data[text.size - 1]))
        return text.size == 0;
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (span_is(text, spellings[i]))
            return true;
    return false;
}
