/* The small steps that the files of the AVX2 kernel share. */
#ifndef KERNEL_AVX2_STEPS_H
#define KERNEL_AVX2_STEPS_H

#include "kernel/primitives.h"

#include <immintrin.h>

_Static_assert(sizeof(span) == 16 && offsetof(span, size) == 8, "a span is used as half a vector");

enum { TEN_TO_8 = 100000000 };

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

/* Multiplies the low half of each lane. */
KERNEL_STEP __m256i times(__m256i low_halves, long long factor)
{
    return _mm256_mul_epu32(low_halves, _mm256_set1_epi64x(factor));
}

KERNEL_STEP __m256d each(double value)
{
    return _mm256_set1_pd(value);
}

#endif
