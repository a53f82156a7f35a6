/* The kernel for x86-64 with AVX2. It avoids PDEP and PEXT, which are slow on older AMD CPUs. */
#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#include "kernel/loops.h"

#include <immintrin.h>

KERNEL_STEP __m128i load_16(const void *from)
{
    return _mm_loadu_si128(from);
}

KERNEL_STEP __m256i load_32(const void *from)
{
    return _mm256_loadu_si256(from);
}

KERNEL_STEP uint32_t top_bits(__m256i bytes)
{
    return (uint32_t)_mm256_movemask_epi8(bytes);
}

KERNEL_STEP __m256i equal_to(__m256i bytes, char byte)
{
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

KERNEL_STEP __m256i between(__m256i bytes, char first, char last)
{
    const __m256i offset = _mm256_sub_epi8(bytes, _mm256_set1_epi8(first));
    return equal_to(_mm256_subs_epu8(offset, _mm256_set1_epi8((char)(last - first))), 0);
}

KERNEL_STEP uint64_t block_find(const char *block, char byte)
{
    return top_bits(equal_to(load_32(block), byte)) |
           (uint64_t)top_bits(equal_to(load_32(block + 32), byte)) << 32;
}

KERNEL_STEP uint64_t find_word_bytes(__m256i bytes)
{
    return top_bits(between(bytes | _mm256_set1_epi8(0x20), 'a', 'z') | between(bytes, '-', '9') |
                    equal_to(bytes, '_'));
}

KERNEL_STEP uint64_t block_find_word_bytes(const char *block)
{
    return find_word_bytes(load_32(block)) | find_word_bytes(load_32(block + 32)) << 32;
}

KERNEL_STEP uint32_t find_csv_syntax(const char *text, char delimiter)
{
    const __m256i bytes = load_32(text);
    return top_bits(equal_to(bytes, delimiter) | equal_to(bytes, '"') | equal_to(bytes, '\n') |
                    equal_to(bytes, '\r'));
}

/* Ones in the last `count` of 16 bytes. */
KERNEL_STEP __m128i last_bytes(size_t count)
{
    static const uint64_t edge[] = {0, 0, UINT64_MAX, UINT64_MAX};
    return load_16((const char *)edge + count);
}

KERNEL_STEP bool join_sixteen(__m128i text, size_t count, uint64_t *value)
{
    const __m128i digits = (text ^ _mm_set1_epi8('0')) & last_bytes(count);
    const __m128i pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
    const __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    const uint64_t halves = (uint64_t)_mm_cvtsi128_si64(eights);
    *value = (halves & 0xffffffff) * 100000000 + (halves >> 32);
    return _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x76))) == 0;
}

KERNEL_STEP bool read_sixteen(const char *end, size_t count, uint64_t *value)
{
    return join_sixteen(load_16(end - 16), count, value);
}

KERNEL_STEP bool read_sixteen_with_point(const char *end, size_t count, uint64_t *value,
                                         size_t *places)
{
    const __m128i text = load_16(end - 16);
    const unsigned points =
        (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(text, _mm_set1_epi8('.')) & last_bytes(count));
    if (points == 0)
        return join_sixteen(text, count, value);
    /* The digits before the point move up by one, over it. */
    *places = 15 - lowest_bit(points);
    const __m128i closed = _mm_blendv_epi8(load_16(end - 17), text, last_bytes(*places));
    return join_sixteen(closed, count - 1, value);
}

KERNEL_STEP digit_planes read_planes(const char *end, char zero)
{
    const __m256i reversal = _mm256_set_epi64x(0x0001020304050607, 0x08090a0b0c0d0e0f,
                                               0x0001020304050607, 0x08090a0b0c0d0e0f);
    const __m256i swapped = _mm256_set_m128i(load_16(end - 32), load_16(end - 16));
    const __m256i digits =
        _mm256_sub_epi8(_mm256_shuffle_epi8(swapped, reversal), _mm256_set1_epi8(zero));
    return (digit_planes){.high = top_bits(_mm256_slli_epi16(digits, 6)),
                          .low = top_bits(_mm256_slli_epi16(digits, 7)),
                          .invalid = top_bits(_mm256_adds_epu8(digits, _mm256_set1_epi8(0x7c)))};
}

/* Minus one in a byte for each set bit, the top bit first. */
KERNEL_STEP __m256i bits_to_bytes(uint32_t bits)
{
    const __m256i sources =
        _mm256_set_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const __m256i tested = _mm256_set1_epi64x(0x0102040810204080);
    const __m256i copies = _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), sources);
    return _mm256_cmpeq_epi8(copies & tested, tested);
}

KERNEL_STEP void write_planes(char *to, uint32_t high, uint32_t low, char zero)
{
    const __m256i twos = bits_to_bytes(high) & _mm256_set1_epi8(2);
    const __m256i text =
        _mm256_sub_epi8(_mm256_add_epi8(twos, _mm256_set1_epi8(zero)), bits_to_bytes(low));
    memcpy(to, &text, sizeof text);
}

/* Each step divides every lane by a power of ten, and puts the remainder beside the quotient. */
KERNEL_STEP void write_sixteen(char *to, uint64_t value)
{
    const __m128i eights =
        _mm_set_epi64x((long long)(value % 100000000), (long long)(value / 100000000));
    const __m128i myriads = _mm_srli_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(109951163)), 40);
    const __m128i fours =
        myriads |
        _mm_slli_epi64(_mm_sub_epi32(eights, _mm_mul_epu32(myriads, _mm_set1_epi64x(10000))), 32);
    const __m128i hundreds = _mm_srli_epi16(_mm_mulhi_epu16(fours, _mm_set1_epi32(5243)), 3);
    const __m128i pairs =
        hundreds |
        _mm_slli_epi32(_mm_sub_epi16(fours, _mm_madd_epi16(hundreds, _mm_set1_epi32(100))), 16);
    const __m128i tens = _mm_mulhi_epu16(pairs, _mm_set1_epi16(6554));
    const __m128i ones = _mm_sub_epi16(pairs, _mm_maddubs_epi16(tens, _mm_set1_epi16(10)));
    const __m128i text = tens | _mm_slli_epi16(ones, 8) | _mm_set1_epi8('0');
    memcpy(to, &text, sizeof text);
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

const kernel kernel_avx2 = {.name = "avx2", .is_supported = has_avx2, KERNEL_LOOPS};
