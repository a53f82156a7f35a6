/* Quadrant strings and quadkeys, a digit at a time. */
#include "core/cell.h"

#include <string.h>

/* The digits for NW, NE, SW and SE. */
static const char quadrant_digits[] = "2134";
static const char quadkey_digits[] = "0123";

static qb_status read_digits(const char *alphabet, const char *digits, size_t length, qb_cell *cell)
{
    if (length > QB_MAX_DEPTH)
        return QB_BAD_DEPTH;
    qb_cell read = {.depth = (uint8_t)length};
    for (size_t i = 0; i < length; i++) {
        const char *found = memchr(alphabet, digits[i], 4);
        if (!found)
            return QB_MALFORMED;
        const uint64_t corner = (uint64_t)(found - alphabet);
        read.row = read.row << 1 | corner >> 1;
        read.col = read.col << 1 | (corner & 1);
    }
    *cell = read;
    return QB_OK;
}

static qb_status write_digits(const char *alphabet, qb_cell cell, char *digits)
{
    const qb_status status = cell_check(cell, QB_MAX_DEPTH);
    if (status != QB_OK)
        return status;
    for (unsigned bit = cell.depth; bit-- > 0;)
        *digits++ = alphabet[(cell.row >> bit & 1) << 1 | (cell.col >> bit & 1)];
    *digits = '\0';
    return QB_OK;
}

qb_status qb_cell_from_quadrant(const char *digits, size_t length, qb_cell *cell)
{
    return read_digits(quadrant_digits, digits, length, cell);
}

qb_status qb_cell_to_quadrant(qb_cell cell, char digits[QB_DIGITS_SIZE])
{
    return write_digits(quadrant_digits, cell, digits);
}

qb_status qb_cell_from_quadkey(const char *digits, size_t length, qb_cell *cell)
{
    return read_digits(quadkey_digits, digits, length, cell);
}

qb_status qb_cell_to_quadkey(qb_cell cell, char digits[QB_DIGITS_SIZE])
{
    return write_digits(quadkey_digits, cell, digits);
}
