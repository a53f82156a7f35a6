/* The kernel for x86-64 with AVX2. It avoids PDEP and PEXT, which are slow on older AMD CPUs. */
#define KERNEL_TARGET __attribute__((target("avx2,bmi,bmi2,fma,popcnt")))
#define OWN_BIT_COUNTS
#define OWN_COPIES
#define OWN_BYTE_SEARCHES
#define OWN_DECIMAL_READERS
#define OWN_FOUR_INTEGERS
#define OWN_DIGIT_PLANES
#define OWN_PRINTERS
#include "kernel/avx2_printers.h"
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

_Static_assert(sizeof(span) == 16 && offsetof(span, size) == 8, "a span is used as half a vector");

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

typedef struct {
    __m256i fours; /* the value of each four digits */
    __m256i minus, invalid;
} digit_pair;

/* Two fields, one in each half. */
KERNEL_STEP digit_pair read_two_fields(const span *fields)
{
    const __m256i places = _mm256_set_epi64x(0x0102030405060708, 0x090a0b0c0d0e0f10,
                                             0x0102030405060708, 0x090a0b0c0d0e0f10);
    const __m256i sizes =
        _mm256_shuffle_epi8(load_32(fields), _mm256_set1_epi8(offsetof(span, size)));
    const __m256i text = _mm256_set_m128i(load_16(fields[1].data + fields[1].size - 16),
                                          load_16(fields[0].data + fields[0].size - 16));
    const __m256i minus = equal_to(text, '-') & _mm256_cmpeq_epi8(places, sizes);
    const __m256i digits =
        _mm256_andnot_si256(_mm256_cmpgt_epi8(places, sizes) | minus, text ^ _mm256_set1_epi8('0'));
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return (digit_pair){_mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100)), minus,
                        _mm256_subs_epu8(digits, _mm256_set1_epi8(9))};
}

/* Packing works within halves, which leaves the four in the order 0, 2, 1, 3. */
KERNEL_STEP bool read_four_integers(const span *fields, uint64_t *values, uint32_t *forms)
{
    const __m256i zero = _mm256_setzero_si256();
    const digit_pair first = read_two_fields(fields), second = read_two_fields(fields + 2);
    const __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(first.fours, second.fours),
                                             _mm256_set1_epi32(1 << 16 | 10000));
    const __m256i numbers =
        _mm256_mul_epu32(eights, _mm256_set1_epi64x(100000000)) + _mm256_srli_epi64(eights, 32);
    const __m256i positive =
        _mm256_cmpeq_epi64(_mm256_packs_epi32(first.minus, second.minus), zero);
    const __m256i sizes = _mm256_unpackhi_epi64(load_32(fields), load_32(fields + 2));
    const __m256i odd = first.invalid | second.invalid | _mm256_srli_epi64(sizes - 1, 4) |
                        _mm256_andnot_si256(positive, _mm256_cmpeq_epi64(numbers, zero));
    _mm256_storeu_si256((void *)values, _mm256_permute4x64_epi64(numbers, 0xd8));
    *forms = ~top_bits(_mm256_permute4x64_epi64(positive, 0xd8)) & 0x01010101;
    return _mm256_testz_si256(odd, odd);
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
