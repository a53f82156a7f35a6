/* Between the library's own types and what C programs have: integers and text. */
#include "core/bits.h"

/* The second macro is there so that the arguments are expanded before they become text. */
#define DOTTED(major, minor, patch) #major "." #minor "." #patch
#define VERSION_TEXT(major, minor, patch) DOTTED(major, minor, patch)

const char *qb_version(void)
{
    return VERSION_TEXT(QB_VERSION_MAJOR, QB_VERSION_MINOR, QB_VERSION_PATCH);
}

qb_offset qb_offset_from_int64(int64_t distance)
{
    return (qb_offset){distance < 0 ? -(uint64_t)distance : (uint64_t)distance, distance < 0};
}

qb_status qb_index_from_decimal(const char *digits, size_t length, qb_index *index)
{
    uint128 value = 0;
    bool overflows = false;
    for (size_t i = 0; i < length; i++) {
        if (digits[i] < '0' || digits[i] > '9')
            return QB_MALFORMED;
        const unsigned digit = (unsigned)(digits[i] - '0');
        overflows |= value > (UINT128_MAX - digit) / 10;
        value = value * 10 + digit;
    }
    if (length == 0)
        return QB_MALFORMED;
    if (overflows)
        return QB_OUT_OF_RANGE;
    *index = index_of(value);
    return QB_OK;
}

size_t qb_index_to_decimal(qb_index index, char digits[QB_DECIMAL_SIZE])
{
    uint128 value = index_value(index);
    size_t length = 1;
    for (uint128 rest = value; rest >= 10; rest /= 10)
        length++;
    digits[length] = '\0';
    for (size_t i = length; i-- > 0; value /= 10)
        digits[i] = (char)('0' + value % 10);
    return length;
}

const char *qb_status_text(qb_status status)
{
    switch (status) {
    case QB_OK:
        return "ok";
    case QB_OFF_GRID:
        return "the move leaves the grid";
    case QB_BAD_DEPTH:
        return "the depth is out of range";
    case QB_OUT_OF_RANGE:
        return "a row, column, index or coordinate is out of range";
    case QB_MALFORMED:
        return "the digits or bits are malformed";
    }
    return "unknown status";
}
