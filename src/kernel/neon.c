/* The kernel for little-endian 64-bit Arm, whose CPUs all have NEON.
 *
 * NEON cannot gather one bit from each byte in one instruction, as x86 can. So each byte of a
 * comparison keeps only the bit for its place among eight, and neighbours are added in pairs until
 * each eight bytes have become one. */
#define KERNEL_TARGET
#define OWN_BIT_COUNTS
#define OWN_BYTE_SEARCHES
#define OWN_DECIMAL_READERS
#define OWN_DIGIT_PLANES
#include "kernel/loops.h"

#include <arm_neon.h>

KERNEL_STEP size_t count_bits(uint64_t bits)
{
    return (size_t)__builtin_popcountll(bits);
}

KERNEL_STEP uint32_t lowest_bit_if_any(uint64_t bits)
{
    return bits == 0 ? 64 : lowest_bit(bits);
}

KERNEL_STEP uint8x16_t load_16(const char *from)
{
    return vld1q_u8((const uint8_t *)from);
}

KERNEL_STEP uint8x16_t each_byte(char byte)
{
    return vdupq_n_u8((uint8_t)byte);
}

KERNEL_STEP uint8x16_t equal_to(uint8x16_t bytes, char byte)
{
    return vceqq_u8(bytes, each_byte(byte));
}

KERNEL_STEP uint8x16_t between(uint8x16_t bytes, char first, char last)
{
    return vcleq_u8(bytes - each_byte(first), each_byte((char)(last - first)));
}

/* The bit that each of eight bytes keeps, so that the first byte is the lowest or the highest. */
static const uint64_t first_lowest = 0x8040201008040201, first_highest = 0x0102040810204080;

KERNEL_STEP uint8x16_t each_word(uint64_t word)
{
    return vreinterpretq_u8_u64(vdupq_n_u64(word));
}

/* One bit for each byte of four comparisons. */
KERNEL_STEP uint64_t pack_64(uint8x16_t a, uint8x16_t b, uint8x16_t c, uint8x16_t d, uint64_t order)
{
    const uint8x16_t bits = each_word(order);
    const uint8x16_t fours =
        vpaddq_u8(vpaddq_u8(a & bits, b & bits), vpaddq_u8(c & bits, d & bits));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

KERNEL_STEP uint32_t pack_32(uint8x16_t a, uint8x16_t b, uint64_t order)
{
    return (uint32_t)pack_64(a, b, a, b, order);
}

KERNEL_STEP uint64_t block_find(const char *block, char byte)
{
    return pack_64(equal_to(load_16(block), byte), equal_to(load_16(block + 16), byte),
                   equal_to(load_16(block + 32), byte), equal_to(load_16(block + 48), byte),
                   first_lowest);
}

KERNEL_STEP bool block_has_either(const char *block, char one, char other)
{
    uint8x16_t found = each_byte(0);
#pragma GCC unroll 4
    for (size_t at = 0; at < BLOCK_SIZE; at += 16)
        found |= equal_to(load_16(block + at), one) | equal_to(load_16(block + at), other);
    return vmaxvq_u8(found) != 0;
}

KERNEL_STEP uint8x16_t are_word_bytes(const char *text)
{
    const uint8x16_t bytes = load_16(text);
    return between(bytes | each_byte(0x20), 'a', 'z') | between(bytes, '-', '9') |
           equal_to(bytes, '_');
}

KERNEL_STEP uint64_t block_find_word_bytes(const char *block)
{
    return pack_64(are_word_bytes(block), are_word_bytes(block + 16), are_word_bytes(block + 32),
                   are_word_bytes(block + 48), first_lowest);
}

KERNEL_STEP uint8x16_t are_csv_syntax(const char *text, char delimiter)
{
    const uint8x16_t bytes = load_16(text);
    return equal_to(bytes, delimiter) | equal_to(bytes, '"') | equal_to(bytes, '\n') |
           equal_to(bytes, '\r');
}

KERNEL_STEP uint32_t find_csv_syntax(const char *text, char delimiter)
{
    return pack_32(are_csv_syntax(text, delimiter), are_csv_syntax(text + 16, delimiter),
                   first_lowest);
}

/* Ones in the last `count` of 16 bytes. */
KERNEL_STEP uint8x16_t last_bytes(size_t count)
{
    static const uint64_t edge[] = {0, 0, UINT64_MAX, UINT64_MAX};
    return load_16((const char *)edge + count);
}

/* Each step multiplies every other lane by a power of ten, and adds neighbours in pairs. */
KERNEL_STEP bool join_sixteen(uint8x16_t text, size_t count, uint64_t *value)
{
    const uint8x16_t digits = (text ^ each_byte('0')) & last_bytes(count);
    const uint16x8_t pairs = vpaddlq_u8(digits * vreinterpretq_u8_u16(vdupq_n_u16(1 << 8 | 10)));
    const uint32x4_t fours = vpaddlq_u16(pairs * vreinterpretq_u16_u32(vdupq_n_u32(1 << 16 | 100)));
    const uint64x2_t eights = vpaddlq_u32(fours * (uint32x4_t){10000, 1, 10000, 1});
    *value = vgetq_lane_u64(eights, 0) * 100000000 + vgetq_lane_u64(eights, 1);
    return vmaxvq_u8(digits) <= 9;
}

KERNEL_STEP bool read_sixteen(const char *end, size_t count, uint64_t *value)
{
    return join_sixteen(load_16(end - 16), count, value);
}

KERNEL_STEP bool read_sixteen_with_point(const char *end, size_t count, uint64_t *value,
                                         size_t *places)
{
    const uint8x16_t text = load_16(end - 16);
    const uint8x16_t from_end = {16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    const size_t point = vmaxvq_u8(equal_to(text, '.') & last_bytes(count) & from_end);
    if (point == 0)
        return join_sixteen(text, count, value);
    /* The digits before the point move up by one, over it. */
    *places = point - 1;
    return join_sixteen(vbslq_u8(last_bytes(*places), text, load_16(end - 17)), count - 1, value);
}

KERNEL_STEP digit_planes read_planes(const char *end, char zero)
{
    const uint8x16_t a = load_16(end - 32) - each_byte(zero);
    const uint8x16_t b = load_16(end - 16) - each_byte(zero);
    const uint8x16_t one = each_byte(1), two = each_byte(2), three = each_byte(3);
    /* Swapping the bytes finishes the reversal that first_highest makes within each. */
    const uint64_t planes = __builtin_bswap64(pack_64(
        vtstq_u8(a, two), vtstq_u8(b, two), vtstq_u8(a, one), vtstq_u8(b, one), first_highest));
    const uint32_t invalid = pack_32(vcgtq_u8(a, three), vcgtq_u8(b, three), first_highest);
    return (digit_planes){.high = (uint32_t)(planes >> 32),
                          .low = (uint32_t)planes,
                          .invalid = __builtin_bswap32(invalid)};
}

/* Ones in a byte for each set bit of 16, the top bit first. */
KERNEL_STEP uint8x16_t bits_to_bytes(uint16_t bits)
{
    const uint8x16_t copies =
        vcombine_u8(vdup_n_u8((uint8_t)(bits >> 8)), vdup_n_u8((uint8_t)bits));
    return vtstq_u8(copies, each_word(first_highest));
}

KERNEL_STEP void write_planes(char *to, uint32_t high, uint32_t low, char zero)
{
#pragma GCC unroll 2
    for (unsigned at = 0; at < 32; at += 16) {
        const uint8x16_t twos = bits_to_bytes((uint16_t)(high >> (16 - at))) & each_byte(2);
        const uint8x16_t ones = bits_to_bytes((uint16_t)(low >> (16 - at))) & each_byte(1);
        vst1q_u8((uint8_t *)to + at, twos + ones + each_byte(zero));
    }
}

static bool has_neon(void)
{
    return true;
}

const struct kernel kernel_neon = {.name = "neon", .is_supported = has_neon, KERNEL_LOOPS};
