/* The loops that read decimal numbers. Their plain twins are in text/parse.c.
 *
 * A number is read from its end, in groups of up to 16 digits, so that each digit's weight is known
 * without a search for the number's start. Integers and decimals are tried four at a time first. If
 * any of the four is too long or not plain, those four are read one by one. */
#ifndef KERNEL_NUMBER_LOOPS_H
#define KERNEL_NUMBER_LOOPS_H

#include "kernel/primitives.h"
#include "text/parse.h"

/* Reads the 1 to 19 digits before `end`. So many always fit 64 bits. */
KERNEL_STEP bool read_nineteen(const char *end, size_t count, uint64_t *value)
{
    if (__builtin_expect(count - 1 < 16, 1))
        return read_sixteen(end, count, value);
    uint64_t upper = 0;
    if (count - 1 >= 19 || !read_sixteen(end - 16, count - 16, &upper) ||
        !read_sixteen(end, 16, value))
        return false;
    *value += upper * UINT64_C(10000000000000000);
    return true;
}

KERNEL_STEP unsigned read_integer(span field, uint64_t *value)
{
    const unsigned negative = field.data[0] == '-';
    *value = 0;
    const bool plain = read_nineteen(field.data + field.size, field.size - negative, value);
    /* Minus zero is left to the twin, so that no zero is negative. */
    return plain && *value >= negative ? negative : FORM_ODD;
}

KERNEL_LOOP unsigned parse_integers(const span *fields, size_t count, uint64_t *values,
                                    uint8_t *forms)
{
    uint32_t all_forms = 0;
    for (size_t i = 0; i < count;) {
        for (uint32_t four; i + 4 <= count && read_four_integers(fields + i, values + i, &four);
             i += 4) {
            memcpy(forms + i, &four, sizeof four);
            all_forms |= four;
        }
        for (const size_t end = smaller(i + 4, count); i < end; i++) {
            forms[i] = (uint8_t)read_integer(fields[i], &values[i]);
            all_forms |= forms[i];
        }
    }
    /* Four forms at a time were ORed in, a byte each, but none of those was odd. */
    return (all_forms & FORM_ODD) | (all_forms & 0x01010101 ? FORM_NEGATIVE : FORM_PLAIN);
}

/* Reads indexes of up to 128 bits, which is 39 digits, with no sign. */
KERNEL_LOOP unsigned parse_indexes(const span *fields, size_t count, uint64_t *low, uint64_t *high,
                                   uint8_t *forms)
{
    const uint64_t sixteen_digits = UINT64_C(10000000000000000);
    unsigned all_forms = 0;
    for (size_t i = 0; i < count; i++) {
        const span field = fields[i];
        const char *end = field.data + field.size;
        uint64_t groups[3] = {0};
        bool plain = field.size <= 19 ? read_nineteen(end, field.size, &groups[0])
                                      : field.size <= INDEX_WIDTH;
        uint128 value = groups[0];
        if (plain && field.size > 19) {
            const size_t middle = smaller(field.size - 16, 16);
            plain = read_sixteen(end, 16, &groups[0]) &&
                    read_sixteen(end - 16, middle, &groups[1]) &&
                    read_sixteen(end - 32, field.size - 16 - middle, &groups[2]);
            const uint128 upper = (uint128)groups[2] * sixteen_digits + groups[1];
            plain = plain && upper < UINT128_MAX / sixteen_digits;
            value = upper * sixteen_digits + groups[0];
        }
        low[i] = (uint64_t)value;
        high[i] = (uint64_t)(value >> 64);
        forms[i] = plain ? FORM_PLAIN : FORM_ODD;
        all_forms |= plain ? FORM_PLAIN : FORM_ODD;
    }
    return all_forms;
}

/* Reads a double as programs print one in full: up to 19 significant digits, with the point among
 * the first eight bytes. */
KERNEL_STEP bool read_long_decimal(span text, double *value)
{
    const uint64_t points = word_find(load_word(text.data), '.');
    const size_t point = lowest_bit(points | UINT64_C(1) << 63) / 8, places = text.size - point - 1;
    uint64_t whole = 0, fraction = 0;
    if (points == 0 || !read_sixteen(text.data + point, point, &whole) ||
        !read_nineteen(text.data + text.size, places, &fraction) ||
        whole >= powers_of_ten[19 - places])
        return false;
    *value = divide_exactly(whole * powers_of_ten[places] + fraction, places);
    return true;
}

/* Up to 15 digits and their power of ten are exact doubles, so one division rounds correctly. */
KERNEL_STEP bool read_decimal(span text, double *value)
{
    uint64_t digits = 0;
    size_t places = 0;
    if (text.size == 0 || !is_digit(text.data[0]))
        return false;
    if (text.size > 16)
        return read_long_decimal(text, value);
    const bool plain = read_sixteen_with_point(text.data + text.size, text.size, &digits, &places);
    *value = (double)(int64_t)digits / (double)(int64_t)powers_of_ten[places];
    return plain && digits < UINT64_C(1) << 53;
}

KERNEL_STEP unsigned read_signed_decimal(span field, double *value)
{
    static const double signs[] = {1, -1};
    const size_t negative = (field.data[0] == '-') & (field.size > 0);
    double magnitude = 0;
    const bool plain = read_decimal(span_from(field, negative), &magnitude);
    *value = magnitude * signs[negative];
    return plain ? FORM_PLAIN : FORM_ODD;
}

KERNEL_LOOP unsigned parse_decimals(const span *fields, size_t count, double *values,
                                    uint8_t *forms)
{
    unsigned all_forms = 0;
    memset(forms, FORM_PLAIN, count);
    for (size_t i = 0; i < count;) {
        while (i + 4 <= count && read_four_decimals(fields + i, values + i))
            i += 4;
        for (const size_t end = smaller(i + 4, count); i < end; i++) {
            forms[i] = (uint8_t)read_signed_decimal(fields[i], &values[i]);
            all_forms |= forms[i];
        }
    }
    return all_forms;
}

#endif
