/* What each kernel supplies. It defines KERNEL_TARGET, includes the loops, which are the same for
 * all kernels, and then defines these. */
#ifndef KERNEL_PRIMITIVES_H
#define KERNEL_PRIMITIVES_H

#include "core/bits.h"
#include "kernel/kernel.h"
#include "text/print.h"

#define KERNEL_LOOP KERNEL_TARGET static
#define KERNEL_STEP KERNEL_TARGET static inline __attribute__((always_inline))

enum { BLOCK_SIZE = 64 };

KERNEL_STEP size_t count_bits(uint64_t bits);

/* Any small number if there is none. */
KERNEL_STEP uint32_t lowest_bit_if_any(uint64_t bits);

KERNEL_STEP void copy_32(char *to, const char *from);

/* A bit for each byte of a block that equals `byte`. */
KERNEL_STEP uint64_t block_find(const char *block, char byte);

KERNEL_STEP bool block_has_either(const char *block, char one, char other);

/* A bit for each byte of a block that is an ASCII letter, a digit or one of _ - . / */
KERNEL_STEP uint64_t block_find_word_bytes(const char *block);

/* A bit for each of 32 bytes that is a quote, a line end or the delimiter. */
KERNEL_STEP uint32_t find_csv_syntax(const char *text, char delimiter);

KERNEL_STEP void slice_two_fields(const char *text, const uint32_t *first_end,
                                  const uint32_t *second_end, span *fields);

/* Reads the `count` bytes before `end`, 16 at most. False if one is not a digit. */
KERNEL_STEP bool read_sixteen(const char *end, size_t count, uint64_t *value);

/* The same with up to one decimal point among them, and the number of digits after it. */
KERNEL_STEP bool read_sixteen_with_point(const char *end, size_t count, uint64_t *value,
                                         size_t *places);

/* Bits 1 and 0 of each of 32 base-4 digits, the last digit lowest. */
typedef struct {
    uint32_t high, low;
    uint32_t invalid;
} digit_planes;

KERNEL_STEP digit_planes read_planes(const char *end, char zero);

/* Writes 32 base-4 digits, from the top bits down. */
KERNEL_STEP void write_planes(char *to, uint32_t high, uint32_t low, char zero);

/* Reads four integers at once, if it can and all are plain. Their forms are a byte each. */
KERNEL_STEP bool read_four_integers(const span *fields, uint64_t *values, uint32_t *forms);

KERNEL_LOOP void print_integers(const uint64_t *values, size_t count, char after, char **ends);

#endif
