/* The kernel for x86-64 with AVX2, which overrides every step. Those for decimal numbers are in the
 * two headers below. It avoids PDEP and PEXT, which are slow on older AMD CPUs. */
#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2,fma,popcnt")))
#define OWN_BIT_COUNTS
#define OWN_COPIES
#define OWN_BYTE_SEARCHES
#define OWN_DECIMAL_READERS
#define OWN_FOUR_NUMBERS
#define OWN_DIGIT_PLANES
#define OWN_PRINTERS
#include "kernel/avx2_printers.h"
#include "kernel/avx2_readers.h"
#include "kernel/loops.h"

KERNEL_STEP void copy_32(char *to, const char *from)
{
    _mm256_storeu_si256((void *)to, load_32(from));
}

KERNEL_STEP size_t count_bits(uint64_t bits)
{
    return (size_t)_mm_popcnt_u64(bits);
}

KERNEL_STEP uint32_t lowest_bit_if_any(uint64_t bits)
{
    return (uint32_t)_tzcnt_u64(bits);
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

KERNEL_STEP bool block_has_either(const char *block, char one, char other)
{
    const __m256i first = load_32(block), second = load_32(block + 32);
    return top_bits(equal_to(first, one) | equal_to(first, other) | equal_to(second, one) |
                    equal_to(second, other)) != 0;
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

KERNEL_STEP void slice_two_fields(const char *text, const uint32_t *first_end,
                                  const uint32_t *second_end, span *fields)
{
    const long long after_delimiter = (long long)(uintptr_t)(text + 1);
    const __m256i bounds = _mm256_cvtepu32_epi64(
        _mm_unpacklo_epi64(_mm_loadu_si64(first_end - 1), _mm_loadu_si64(second_end - 1)));
    _mm256_storeu_si256((void *)fields,
                        bounds - _mm256_slli_si256(bounds, 8) +
                            _mm256_set_epi64x(-1, after_delimiter, -1, after_delimiter));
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

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("popcnt");
}

const struct kernel kernel_avx2 = {.name = "avx2", .is_supported = has_avx2, KERNEL_LOOPS};
