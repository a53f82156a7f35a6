/* The AVX2 kernel's readers of decimal numbers.
 *
 * A number is loaded so that it ends with its vector, and the bytes before it are cleared. Its
 * digits are then in the same lanes however long it is. Multiplications join neighbours into
 * pairs, fours and eights of digits. */
#ifndef KERNEL_AVX2_READERS_H
#define KERNEL_AVX2_READERS_H

#include "kernel/avx2_steps.h"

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

/* Two fields of up to 16 bytes, each at the end of its half of the vectors. */
typedef struct {
    __m256i digits; /* each byte less '0', or zero for a minus sign and for what lies before */
    __m256i minus;  /* ones at a minus sign that starts the field */
} field_pair;

/* Each byte's place from the end of its half, counted from 1. */
KERNEL_STEP __m256i places_from_end(void)
{
    return _mm256_set_epi64x(0x0102030405060708, 0x090a0b0c0d0e0f10, 0x0102030405060708,
                             0x090a0b0c0d0e0f10);
}

KERNEL_STEP field_pair load_two_fields(const span *fields)
{
    const __m256i places = places_from_end();
    const __m256i sizes =
        _mm256_shuffle_epi8(load_32(fields), _mm256_set1_epi8(offsetof(span, size)));
    const __m256i text = _mm256_set_m128i(load_16(fields[1].data + fields[1].size - 16),
                                          load_16(fields[0].data + fields[0].size - 16));
    const __m256i minus = equal_to(text, '-') & _mm256_cmpeq_epi8(places, sizes);
    const __m256i skipped = _mm256_cmpgt_epi8(places, sizes) | minus;
    return (field_pair){_mm256_andnot_si256(skipped, text ^ _mm256_set1_epi8('0')), minus};
}

KERNEL_STEP __m256i digits_to_fours(__m256i digits)
{
    const __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
}

/* Four fields, a lane each. Packing works within halves, so they are in the order 0, 2, 1, 3. */
typedef struct {
    __m256i numbers, sizes;
    __m256i positive; /* ones where there was no minus sign */
    __m256i invalid;  /* not zero somewhere, if any field has a byte that is not a digit */
} four_numbers;

enum { UNPACKED_ORDER = 0xd8 };

KERNEL_STEP four_numbers join_four_fields(const span *fields, field_pair first, field_pair second)
{
    const __m256i fours =
        _mm256_packus_epi32(digits_to_fours(first.digits), digits_to_fours(second.digits));
    const __m256i eights = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10000));
    return (four_numbers){
        .numbers = times(eights, TEN_TO_8) + _mm256_srli_epi64(eights, 32),
        .sizes = _mm256_unpackhi_epi64(load_32(fields), load_32(fields + 2)),
        .positive = _mm256_packs_epi32(first.minus, second.minus) == 0,
        .invalid =
            _mm256_subs_epu8(_mm256_max_epu8(first.digits, second.digits), _mm256_set1_epi8(9)),
    };
}

KERNEL_STEP bool read_four_integers(const span *fields, uint64_t *values, uint32_t *forms)
{
    const four_numbers four =
        join_four_fields(fields, load_two_fields(fields), load_two_fields(fields + 2));
    const __m256i minus_zero = _mm256_andnot_si256(four.positive, four.numbers == 0);
    const __m256i odd = four.invalid | _mm256_srli_epi64(four.sizes - 1, 4) | minus_zero;
    _mm256_storeu_si256((void *)values, _mm256_permute4x64_epi64(four.numbers, UNPACKED_ORDER));
    *forms = ~top_bits(_mm256_permute4x64_epi64(four.positive, UNPACKED_ORDER)) & 0x01010101;
    return _mm256_testz_si256(odd, odd);
}

/* Moves the digits before a decimal point up by one, over it. Returns the point's place from the
 * end, or 0, in both lanes of each half. Of several points, one at least stays, and is invalid. */
KERNEL_STEP __m256i close_points(field_pair *pair)
{
    const __m256i zero = _mm256_setzero_si256(), places = places_from_end();
    const __m256i sums = _mm256_sad_epu8(equal_to(pair->digits, '.' ^ '0') & places, zero);
    const __m256i point = sums + _mm256_alignr_epi8(sums, sums, 8);
    /* With no point, this wraps round to 255 and no byte is further from the end. */
    const __m256i after = _mm256_shuffle_epi8(point - 1, zero);
    pair->digits = _mm256_blendv_epi8(_mm256_slli_si256(pair->digits, 1), pair->digits,
                                      equal_to(_mm256_subs_epu8(places, after), 0));
    return point;
}

KERNEL_STEP bool read_four_decimals(const span *fields, double *values)
{
    /* By the point's place. Fifteen digits are an exact double, so one division rounds rightly. */
    static const double divisors[16] = {1,   1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,
                                        1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if ((fields[0].size | fields[1].size | fields[2].size | fields[3].size) > 15)
        return false;
    field_pair first = load_two_fields(fields), second = load_two_fields(fields + 2);
    const __m256i points = _mm256_unpacklo_epi64(close_points(&first), close_points(&second));
    const four_numbers four = join_four_fields(fields, first, second);
    const __m256i lacks_whole_part = four.sizes + ~four.positive == points;
    const __m256i odd = four.invalid | lacks_whole_part;
    const __m256i place = points & 15;
    const __m256d divisor = {divisors[place[0]], divisors[place[1]], divisors[place[2]],
                             divisors[place[3]]};
    const __m256d size =
        (((__m256d)(four.numbers | (__m256i)each(0x1p52))) - each(0x1p52)) / divisor;
    const __m256d value = _mm256_or_pd(size, _mm256_andnot_pd((__m256d)four.positive, each(-0.0)));
    _mm256_storeu_pd(values, _mm256_permute4x64_pd(value, UNPACKED_ORDER));
    return _mm256_testz_si256(odd, odd);
}

#endif
