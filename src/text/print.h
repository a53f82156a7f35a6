/* Numbers to text. Each function returns the end of what it wrote, adds no terminator, and may
 * scribble on up to 8 bytes past its type's width. */
#ifndef TEXT_PRINT_H
#define TEXT_PRINT_H

#include "core/bits.h"
#include "text/problem.h"
#include "text/word.h"

enum { INTEGER_WIDTH = 20, INDEX_WIDTH = 39, DEGREES_WIDTH = 28 };

extern const uint64_t powers_of_ten[20];

/* The eight digits of a value below 10^8, as a word of the numbers 0 to 9. Each step splits every
 * lane in two with one multiplication. */
static inline uint64_t eight_digits(uint64_t value)
{
    const uint64_t high = value / 10000;
    const uint64_t fours = high | (value - high * 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return tens | (pairs - tens * 10) << 8;
}

static inline char *print_eight(char *to, uint64_t value)
{
    store_word(to, eight_digits(value) | EACH_BYTE('0'));
    return to + 8;
}

/* Prints a word of digits without its leading zeros. */
static inline char *print_significant(char *to, uint64_t digits)
{
    const unsigned zeros = lowest_bit(digits | UINT64_C(1) << 56) / 8;
    store_word(to, (digits | EACH_BYTE('0')) >> 8 * zeros);
    return to + 8 - zeros;
}

static inline char *print_integer(char *to, uint64_t value)
{
    const uint64_t group = 100000000;
    if (value < group)
        return print_significant(to, eight_digits(value));
    const uint64_t upper = value / group;
    if (upper < group)
        to = print_significant(to, eight_digits(upper));
    else
        to = print_eight(print_significant(to, eight_digits(upper / group)), upper % group);
    return print_eight(to, value % group);
}

char *print_index(char *to, uint128 value);
char *print_offset(char *to, qb_offset offset);

/* log10(2) as a fraction of 2^LOG10_SHIFT. It turns binary places into decimal ones. */
enum { LOG10_OF_2 = 315653, LOG10_SHIFT = 20 };

/* The shortest digits that read back as the same double, with no exponent. The value is 0, or
 * between 10^-8 and 10^8 in size, as a cell's edges are in degrees and in metres. */
char *print_degrees(char *to, double value);

phrase index_phrase(uint128 value);

#endif
