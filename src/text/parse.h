/* Strict numbers in every spelling that is accepted, whatever the locale.
 * These are the authority; the kernels only take the plainest spellings faster. */
#ifndef TEXT_PARSE_H
#define TEXT_PARSE_H

#include "core/bits.h"
#include "text/print.h"
#include "text/span.h"

typedef enum {
    PARSE_OK,
    PARSE_MALFORMED,
    PARSE_FRACTION,   /* not a whole number */
    PARSE_GROUPED,    /* has a thousands separator, or what may be one */
    PARSE_OTHER_MARK, /* has a mark that is not the decimal one, and parts no thousands */
    PARSE_ROUNDED,    /* written as a float, so digits may have been lost */
    PARSE_TOO_LARGE,  /* past 64 bits, or 128 for an index */
} parse_status;

/* Trims a value, and takes it out of the ="0231" that keeps a spreadsheet from changing it. Every
 * parser of numbers here does this first. */
span parse_unwrap(span text);

enum { RESPELT_SIZE = 512 };

/* For a number whose decimal mark is known to be '.' or ','. Rewrites it in `room` with a point,
 * and without the other mark where that parts thousands. */
parse_status parse_respell(span *text, char decimal_mark, char room[static RESPELT_SIZE]);

#define ROUNDED_COMPLAINT                                                                          \
    "is written as a float, so a spreadsheet may have rounded it; export the column as text, "     \
    "with every digit"

#define OTHER_MARK_COMPLAINT                                                                       \
    "has a point or comma that is not the job's decimal mark, and does not part thousands; "       \
    "correct it, or change decimal"

/* Takes 5, 5.0, 5e+00 and 0x5. With dot_groups, 1.000 might mean a thousand and is refused. */
parse_status parse_integer(span text, bool dot_groups, qb_offset *value);

/* Takes 5, 5.0 and 0x5. An exponent is PARSE_ROUNDED. So is .0 after 16 digits, whose value is
 * given. */
parse_status parse_index(span text, bool dot_groups, uint128 *magnitude, bool *negative);

/* Trims a quadrant string or quadkey and drops a final .0, which is PARSE_ROUNDED after 16 digits.
 * Other faults are left in it. */
parse_status parse_cell_digits(span text, span *digits);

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

/* Empty, NA, N/A, #N/A, NULL, NaN, None or \N, in any case. */
bool is_missing_value(span text);

/* Rounds digits / 10^places once, for up to 19 places. The quotient has 62 or 63 bits, and its
 * lowest records whether anything was left over. */
static inline double divide_exactly(uint64_t digits, size_t places)
{
    const uint64_t divisor = powers_of_ten[places];
    const int shift = 62 + (int)bit_length(divisor) - (int)bit_length(digits);
    /* The shift is -1 at the least, and a bit that falls off is left over too. */
    const uint128 doubled = (uint128)digits << (shift + 1);
    const uint64_t quotient = (uint64_t)(doubled / 2 / divisor);
    const bool inexact = (uint128)quotient * divisor * 2 != doubled;
    const uint64_t scale_bits = (uint64_t)(1023 - shift) << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (double)(int64_t)(quotient | inexact) * scale;
}

#endif
