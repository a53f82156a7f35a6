/* The AVX2 kernel's printers.
 *
 * Both printers first write every number at a fixed width, with leading zeros, into a slot of its
 * own, four numbers at a time. A second loop copies out the digits that matter. So no branch
 * depends on how long a number is. */
#ifndef KERNEL_AVX2_PRINTERS_H
#define KERNEL_AVX2_PRINTERS_H

#include "kernel/avx2_steps.h"

#include <math.h>

/* Each lane has two values below 10^4, and gets their eight digits. Each step divides by a power of
 * ten, and puts the remainder beside the quotient. */
KERNEL_STEP __m256i fours_to_digits(__m256i fours)
{
    const __m256i hundreds =
        _mm256_srli_epi16(_mm256_mulhi_epu16(fours, _mm256_set1_epi32(5243)), 3);
    const __m256i pairs =
        hundreds |
        _mm256_slli_epi32(
            _mm256_sub_epi32(fours, _mm256_madd_epi16(hundreds, _mm256_set1_epi32(100))), 16);
    const __m256i tens = _mm256_mulhi_epu16(pairs, _mm256_set1_epi16(6554));
    const __m256i ones = _mm256_sub_epi16(pairs, _mm256_maddubs_epi16(tens, _mm256_set1_epi16(10)));
    return tens | _mm256_slli_epi16(ones, 8) | _mm256_set1_epi8('0');
}

/* The low half of each lane is below 10^8. */
KERNEL_STEP __m256i eights_to_digits(__m256i eights)
{
    const __m256i myriads = _mm256_srli_epi64(times(eights, 109951163), 40);
    return fours_to_digits(myriads |
                           _mm256_slli_epi64(_mm256_sub_epi32(eights, times(myriads, 10000)), 32));
}

enum { PRINTED_DIGITS = 24, PRINT_SLOT = 32 };

/* Each argument holds a word of text for each of four slots. */
KERNEL_STEP void store_four(char *slots, __m256i first, __m256i second, __m256i third,
                            __m256i fourth)
{
    const __m256i heads[] = {_mm256_unpacklo_epi64(first, second),
                             _mm256_unpackhi_epi64(first, second)};
    const __m256i tails[] = {_mm256_unpacklo_epi64(third, fourth),
                             _mm256_unpackhi_epi64(third, fourth)};
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        _mm256_store_si256((void *)(slots + PRINT_SLOT * i),
                           _mm256_permute2x128_si256(heads[i], tails[i], 0x20));
        _mm256_store_si256((void *)(slots + PRINT_SLOT * (i + 2)),
                           _mm256_permute2x128_si256(heads[i], tails[i], 0x31));
    }
}

/* Each slot gets 24 digits and then `after`. The uppers are the values over 10^8. */
KERNEL_STEP void print_four(const uint64_t *values, const uint64_t *uppers, char after, char *slots,
                            uint8_t *starts)
{
    const __m256i upper = load_32(uppers);
    const __m256i top = _mm256_srli_epi64(times(_mm256_srli_epi64(upper, 8), 1441151881), 49);
    store_four(slots, fours_to_digits(_mm256_slli_epi64(top, 32)),
               eights_to_digits(upper - times(top, TEN_TO_8)),
               eights_to_digits(_mm256_sub_epi64(load_32(values), times(upper, TEN_TO_8))),
               _mm256_set1_epi8(after));
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        const uint32_t zeros = top_bits(equal_to(load_32(slots + PRINT_SLOT * i), '0'));
        starts[i] = (uint8_t)_tzcnt_u32(~zeros | 1U << (PRINTED_DIGITS - 1));
    }
}

KERNEL_LOOP void print_integers(const uint64_t *values, size_t count, char after, char **ends)
{
    uint64_t uppers[BATCH_ROWS];
    uint8_t starts[BATCH_ROWS];
    _Alignas(PRINT_SLOT) char slots[PRINT_SLOT * (BATCH_ROWS + 1)];
    for (size_t i = 0; i < count; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            uppers[i + lane] = values[i + lane] / TEN_TO_8;
    for (size_t i = 0; i < count; i += 4)
        print_four(values + i, uppers + i, after, slots + PRINT_SLOT * i, starts + i);
    for (size_t i = 0; i < count; i++) {
        const size_t start = starts[i];
        char *to = ends[i];
        copy_32(to, slots + PRINT_SLOT * i + start);
        ends[i] = to + PRINTED_DIGITS + 1 - start;
    }
}

/* The fewest digits for four doubles, as shortest_digits in text/print.c finds them: a value is
 * (upper * 10^8 + lower) / 10^places. */
typedef struct {
    __m256d upper, lower;
} decimal_digits;

/* Below this size, scaled_digits would have to round. */
static const double least_quick_degrees = 0x1p-12;

KERNEL_STEP __m256d nearest_whole(__m256d values)
{
    return _mm256_round_pd(values, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

/* `scale` is the power of ten that puts a value 1 to 10 from the next double. The scaled value is
 * then over 2^52, so its double is a whole number, and a fused multiplication gives exactly what
 * that leaves out. Taking away multiples of 10^8 and of 10 leaves `rest`, which is exact too. If a
 * multiple of ten is within half a step of it, that is the shorter answer. A power of two has a
 * smaller step below it, but in this range its scaled value is itself a multiple of ten. */
KERNEL_STEP decimal_digits scaled_digits(__m256d size, __m256d scale)
{
    const __m256d power_of_two = _mm256_and_pd(size, each(INFINITY));
    const __m256d half_step = power_of_two * each(0x1p-53) * scale;
    const __m256d scaled = size * scale, left_out = _mm256_fmsub_pd(size, scale, scaled);
    const __m256d upper = nearest_whole(scaled * each(1e-8));
    const __m256d lower = _mm256_fnmadd_pd(upper, each(TEN_TO_8), scaled);
    const __m256d tens = nearest_whole(lower * each(0.1)) * each(10);
    const __m256d rest = lower - tens + left_out;
    const __m256d round = nearest_whole(rest * each(0.1)) * each(10);
    const __m256d distance = _mm256_andnot_pd(each(-0.0), round - rest);
    const __m256d ending = tens + _mm256_blendv_pd(nearest_whole(rest), round,
                                                   _mm256_cmp_pd(distance, half_step, _CMP_LT_OQ));
    const __m256d borrows = _mm256_cmp_pd(ending, each(0), _CMP_LT_OQ);
    return (decimal_digits){upper - _mm256_and_pd(borrows, each(1)),
                            ending + _mm256_and_pd(borrows, each(TEN_TO_8))};
}

/* Whole numbers below 2^32, in the low half of each lane. */
KERNEL_STEP __m256i low_halves_of(__m256d whole)
{
    return _mm256_castpd_si256(whole + each(0x1p52));
}

/* How to lay out one value: its places, and how many digits it has before the point. */
typedef struct {
    uint32_t places, whole_digits;
} degrees_layout;

/* Sizes that are too small are raised, since their slots will not be used. */
KERNEL_STEP void print_four_degrees(const double *values, char *slots, degrees_layout *layouts)
{
    static const double powers[] = {1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20};
    enum { FEWEST_PLACES = 13 };
    const __m256d size = _mm256_max_pd(_mm256_andnot_pd(each(-0.0), _mm256_loadu_pd(values)),
                                       each(least_quick_degrees));
    const __m256i binary_places = 1075 - _mm256_srli_epi64(_mm256_castpd_si256(size), 52);
    const __m256i places = _mm256_srli_epi64(times(binary_places, LOG10_OF_2), LOG10_SHIFT) + 1;
    const __m256i whole_digits = 1 - (size >= each(10)) - (size >= each(100));
    _mm256_storeu_si256((void *)layouts, places | _mm256_slli_epi64(whole_digits, 32));

    __m256d scale;
    for (size_t lane = 0; lane < 4; lane++)
        scale[lane] = powers[layouts[lane].places - FEWEST_PLACES];
    const decimal_digits digits = scaled_digits(size, scale);
    const __m256i upper = low_halves_of(digits.upper);
    const __m256i top = _mm256_srli_epi64(times(upper, 1441151881), 57);
    store_four(slots, _mm256_slli_epi64(top, 56) | _mm256_set1_epi8('0'),
               eights_to_digits(upper - times(top, TEN_TO_8)),
               eights_to_digits(low_halves_of(digits.lower)), _mm256_set1_epi8('0'));
}

KERNEL_STEP char *copy_degrees(char *to, const char *slot, degrees_layout layout)
{
    const size_t fraction = PRINTED_DIGITS - layout.places;
    memcpy(to, slot + fraction - layout.whole_digits, 4);
    char *point = to + layout.whole_digits;
    *point = '.';
    const __m256i text = load_32(slot + fraction);
    _mm256_storeu_si256((void *)(point + 1), text);
    /* Counts the point too, unless every place is zero. */
    const uint64_t not_zero = _bzhi_u32(~top_bits(equal_to(text, '0')), layout.places);
    const size_t places = 63 - (size_t)__builtin_clzll(2 * not_zero + 1);
    return point + places + (places != 0);
}

KERNEL_LOOP void print_all_degrees(const double *values, size_t count, char after, char **ends)
{
    degrees_layout layouts[BATCH_ROWS];
    _Alignas(PRINT_SLOT) char slots[PRINT_SLOT * (BATCH_ROWS + 1)];
    double last_four[4] = {0};
    memcpy(last_four, values + count / 4 * 4, count % 4 * sizeof *values);
    for (size_t i = 0; i < count; i += 4)
        print_four_degrees(i + 4 <= count ? values + i : last_four, slots + PRINT_SLOT * i,
                           layouts + i);
    for (size_t i = 0; i < count; i++) {
        char *to = ends[i];
        *to = '-';
        to = fabs(values[i]) < least_quick_degrees
                 ? print_degrees(to, values[i])
                 : copy_degrees(to + (values[i] < 0), slots + PRINT_SLOT * i, layouts[i]);
        *to = after;
        ends[i] = to + 1;
    }
}

#endif
