/* The steps of kernel/primitives.h for any CPU. They work on eight bytes at a time, in ordinary
 * integers. Each group is left out where the kernel has its own. */
#ifndef KERNEL_GENERIC_STEPS_H
#define KERNEL_GENERIC_STEPS_H

#include "kernel/primitives.h"

/* Packs bit 0 of each byte, the first byte lowest. */
KERNEL_STEP uint64_t pack_forwards(uint64_t word)
{
    return (word & EACH_BYTE(1)) * 0x0102040810204080 >> 56;
}

/* The same with the last byte lowest. */
KERNEL_STEP uint32_t pack_backwards(uint64_t word)
{
    return (uint32_t)((word & EACH_BYTE(1)) * 0x8040201008040201 >> 56);
}

/* The inverse of pack_backwards. */
KERNEL_STEP uint64_t unpack_backwards(uint8_t bits)
{
    return (bits * UINT64_C(0x8040201008040201)) >> 7 & EACH_BYTE(1);
}

#ifndef OWN_BIT_COUNTS
/* The builtin is a library call where the CPU may lack the instruction. */
KERNEL_STEP size_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & EACH_BYTE(0x55);
    bits = (bits & EACH_BYTE(0x33)) + (bits >> 2 & EACH_BYTE(0x33));
    return ((bits + (bits >> 4)) & EACH_BYTE(0x0f)) * EACH_BYTE(1) >> 56;
}

KERNEL_STEP uint32_t lowest_bit_if_any(uint64_t bits)
{
    return lowest_bit(bits | UINT64_C(1) << 63);
}
#endif

#ifndef OWN_COPIES
KERNEL_STEP void copy_32(char *to, const char *from)
{
    memcpy(to, from, 32);
}

KERNEL_STEP void slice_two_fields(const char *text, const uint32_t *first_end,
                                  const uint32_t *second_end, span *fields)
{
    fields[0] = span_between(text + first_end[-1] + 1, text + first_end[0]);
    fields[1] = span_between(text + second_end[-1] + 1, text + second_end[0]);
}
#endif

#ifndef OWN_BYTE_SEARCHES
/* Compilers turn the loop that fills these flags into vector code where there is any. */
KERNEL_STEP uint64_t pack_flags(const uint8_t *flags, size_t count)
{
    uint64_t any = 0, bits = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < count; at += 8)
        any |= load_word(flags + at);
    if (any == 0)
        return 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < count; at += 8)
        bits |= pack_forwards(load_word(flags + at)) << at;
    return bits;
}

KERNEL_STEP uint64_t block_find(const char *block, char byte)
{
    uint8_t flags[BLOCK_SIZE];
    for (size_t i = 0; i < BLOCK_SIZE; i++)
        flags[i] = block[i] == byte;
    return pack_flags(flags, BLOCK_SIZE);
}

KERNEL_STEP bool block_has_either(const char *block, char one, char other)
{
    uint8_t any = 0;
    for (size_t i = 0; i < BLOCK_SIZE; i++)
        any |= (uint8_t)((block[i] == one) | (block[i] == other));
    return any;
}

KERNEL_STEP uint64_t block_find_word_bytes(const char *block)
{
    uint8_t flags[BLOCK_SIZE];
    for (size_t i = 0; i < BLOCK_SIZE; i++)
        flags[i] = (uint8_t)(((uint8_t)((block[i] | 0x20) - 'a') < 26) |
                             ((uint8_t)(block[i] - '-') <= '9' - '-') | (block[i] == '_'));
    return pack_flags(flags, BLOCK_SIZE);
}

KERNEL_STEP uint32_t find_csv_syntax(const char *text, char delimiter)
{
    uint8_t flags[32];
    for (size_t i = 0; i < sizeof flags; i++)
        flags[i] = (uint8_t)((text[i] == delimiter) | (text[i] == '"') | (text[i] == '\n') |
                             (text[i] == '\r'));
    return (uint32_t)pack_flags(flags, sizeof flags);
}
#endif

#ifndef OWN_DECIMAL_READERS
/* The `count` bytes before `end`, 8 at most, as the numbers that they stand for. */
KERNEL_STEP uint64_t load_digits(const char *end, size_t count)
{
    return (load_word(end - 8) ^ EACH_BYTE('0')) & ~shift_down(UINT64_MAX, 8 * (unsigned)count);
}

KERNEL_STEP uint64_t join_eight(uint64_t digits)
{
    const uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    const uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
    return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}

KERNEL_STEP bool read_sixteen(const char *end, size_t count, uint64_t *value)
{
    const size_t in_last = smaller(count, 8);
    const uint64_t first = load_digits(end - 8, count - in_last);
    const uint64_t last = load_digits(end, in_last);
    *value = join_eight(first) * 100000000 + join_eight(last);
    const uint64_t over_nine = (first + EACH_BYTE(0x76)) | first | (last + EACH_BYTE(0x76)) | last;
    return (over_nine & EACH_BYTE(0x80)) == 0;
}

KERNEL_STEP bool read_sixteen_with_point(const char *end, size_t count, uint64_t *value,
                                         size_t *places)
{
    const uint32_t points = pack_backwards(word_find(load_word(end - 16), '.') >> 7) << 8 |
                            pack_backwards(word_find(load_word(end - 8), '.') >> 7);
    const size_t after = lowest_bit(points | 1U << 16);
    if (after >= count)
        return read_sixteen(end, count, value);
    uint64_t whole = 0, fraction = 0;
    if (!read_sixteen(end - after - 1, count - after - 1, &whole) ||
        !read_sixteen(end, after, &fraction))
        return false;
    *value = whole * powers_of_ten[after] + fraction;
    *places = after;
    return true;
}
#endif

#ifndef OWN_FOUR_NUMBERS
/* Without wide vectors there is nothing to gain, so the caller reads them one by one. */
KERNEL_STEP bool read_four_integers(const span *fields, uint64_t *values, uint32_t *forms)
{
    (void)fields;
    *values = *forms = 0;
    return false;
}

KERNEL_STEP bool read_four_decimals(const span *fields, double *values)
{
    (void)fields;
    *values = 0;
    return false;
}
#endif

#ifndef OWN_DIGIT_PLANES
KERNEL_STEP digit_planes read_planes(const char *end, char zero)
{
    digit_planes planes = {0};
#pragma GCC unroll 4
    for (unsigned back = 0; back < 32; back += 8) {
        /* The top bits stop a borrow from reaching the next byte. */
        const uint64_t text = load_word(end - back - 8);
        const uint64_t digits = (text | EACH_BYTE(0x80)) - EACH_BYTE(zero);
        const uint64_t valid = word_find(digits & EACH_BYTE(0xfc), '\x80') & ~text;
        planes.high |= pack_backwards(digits >> 1) << back;
        planes.low |= pack_backwards(digits) << back;
        planes.invalid |= pack_backwards(~valid >> 7) << back;
    }
    return planes;
}

KERNEL_STEP void write_planes(char *to, uint32_t high, uint32_t low, char zero)
{
#pragma GCC unroll 4
    for (unsigned at = 0; at < 32; at += 8)
        store_word(to + at, 2 * unpack_backwards((uint8_t)(high >> (24 - at))) +
                                unpack_backwards((uint8_t)(low >> (24 - at))) + EACH_BYTE(zero));
}
#endif

#ifndef OWN_PRINTERS
KERNEL_LOOP void print_integers(const uint64_t *values, size_t count, char after, char **ends)
{
    for (size_t i = 0; i < count; i++) {
        char *end = print_integer(ends[i], values[i]);
        *end = after;
        ends[i] = end + 1;
    }
}

KERNEL_LOOP void print_all_degrees(const double *values, size_t count, char after, char **ends)
{
    for (size_t i = 0; i < count; i++) {
        char *end = print_degrees(ends[i], values[i]);
        *end = after;
        ends[i] = end + 1;
    }
}
#endif

#endif
