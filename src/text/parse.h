/* Strict decimal numbers in every spelling that is accepted, whatever the locale.
 * These are the authority; the kernels only take the plainest spellings faster. */
#ifndef TEXT_PARSE_H
#define TEXT_PARSE_H

#include "core/bits.h"
#include "text/span.h"

typedef enum {
    PARSE_OK,
    PARSE_MALFORMED,
    PARSE_FRACTION,  /* not a whole number */
    PARSE_GROUPED,   /* has a thousands separator, or what may be one */
    PARSE_ROUNDED,   /* written as a float, so digits may have been lost */
    PARSE_TOO_LARGE, /* past 64 bits, or 128 for an index */
} parse_status;

/* Trims a value, and takes it out of the ="0231" that keeps a spreadsheet from changing it. Every
 * parser of numbers here does this first. */
span parse_unwrap(span text);

/* Takes 5, 5.0 and 5e+00. With dot_groups, 1.000 might mean a thousand and is refused. */
parse_status parse_integer(span text, bool dot_groups, qb_offset *value);

/* Takes 5 and 5.0, but no exponent. */
parse_status parse_index(span text, bool dot_groups, uint128 *magnitude, bool *negative);

/* Trims a quadrant string or quadkey and drops a final .0. Other faults are left in it. */
parse_status parse_key_digits(span text, span *digits);

/* Correctly rounded. */
parse_status parse_real(span text, bool decimal_comma, double *value);

/* Past these, a number's digits are dropped. One with none above the least place is 0. */
enum { DECIMAL_DIGITS = 33, DECIMAL_LEAST_PLACE = -330 };

/* digits * 10^exponent */
typedef struct {
    uint128 digits;
    int exponent;
    bool negative;
    char mark;          /* '.', ',' or 0 */
    bool looks_grouped; /* like 1,234, whose mark might separate thousands */
} parsed_decimal;

/* Takes what parse_real does, and keeps the decimal digits. */
parse_status parse_decimal(span text, bool decimal_comma, parsed_decimal *value);

/* true, yes, on, 1 and their opposites, in any case. */
bool parse_boolean(span text, bool *value);

/* Empty, NA, N/A or NULL. */
bool is_missing_value(span text);

#endif
