/* The loads and comparisons that the two files of the AVX2 kernel share. */
#ifndef KERNEL_AVX2_BYTES_H
#define KERNEL_AVX2_BYTES_H

#include "kernel/primitives.h"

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

#endif
