/* The small steps that the loops are made of, which are all that differs between kernels.
 *
 * kernel/generic_steps.h has every step in portable C. A kernel overrides them a group at a time:
 * it defines KERNEL_TARGET and each group's OWN_ macro, includes kernel/loops.h, and then defines
 * the steps of those groups. The steps are inlined, so the loops are compiled anew for each CPU. */
#ifndef KERNEL_PRIMITIVES_H
#define KERNEL_PRIMITIVES_H

#include "core/bits.h"
#include "kernel/kernel.h"
#include "text/print.h"

#define KERNEL_LOOP KERNEL_TARGET static
#define KERNEL_STEP KERNEL_TARGET static inline __attribute__((always_inline))

enum { BLOCK_SIZE = 64 };

/* OWN_BIT_COUNTS */

KERNEL_STEP size_t count_bits(uint64_t bits);

/* The place of the lowest set bit. With no bit set, it is some number up to 64. */
KERNEL_STEP uint32_t lowest_bit_if_any(uint64_t bits);

/* OWN_COPIES */

KERNEL_STEP void copy_32(char *to, const char *from);

/* Makes spans of two fields. Each starts just after the offset that is stored before its end. */
KERNEL_STEP void slice_two_fields(const char *text, const uint32_t *first_end,
                                  const uint32_t *second_end, span *fields);

/* OWN_BYTE_SEARCHES. A block is BLOCK_SIZE bytes, and its first byte gets the lowest bit. */

/* A bit for each byte of a block that equals `byte`. */
KERNEL_STEP uint64_t block_find(const char *block, char byte);

KERNEL_STEP bool block_has_either(const char *block, char one, char other);

/* A bit for each byte of a block that is an ASCII letter, a digit or one of _ - . / */
KERNEL_STEP uint64_t block_find_word_bytes(const char *block);

/* A bit for each of 32 bytes that is a quote, a line end or the delimiter. */
KERNEL_STEP uint32_t find_csv_syntax(const char *text, char delimiter);

/* OWN_DECIMAL_READERS */

/* Reads the `count` bytes before `end`, 16 at most. False if one is not a digit. */
KERNEL_STEP bool read_sixteen(const char *end, size_t count, uint64_t *value);

/* The same, but one of the bytes may be a decimal point. If one is, `places` is set to the number
 * of digits after it. */
KERNEL_STEP bool read_sixteen_with_point(const char *end, size_t count, uint64_t *value,
                                         size_t *places);

/* OWN_FOUR_NUMBERS */

/* Reads four integers at once, and gives their forms a byte each. False if it did not read them
 * all, and the caller must then read them one by one. */
KERNEL_STEP bool read_four_integers(const span *fields, uint64_t *values, uint32_t *forms);

/* The same for decimals, which are all plain if it reads them. */
KERNEL_STEP bool read_four_decimals(const span *fields, double *values);

/* OWN_DIGIT_PLANES */

/* 32 base-4 digits, as a plane of their high bits and a plane of their low bits. The last digit has
 * the lowest bit. `invalid` marks the bytes that are not such digits. */
typedef struct {
    uint32_t high, low;
    uint32_t invalid;
} digit_planes;

/* Reads the 32 bytes before `end`. `zero` is the alphabet's lowest digit. */
KERNEL_STEP digit_planes read_planes(const char *end, char zero);

/* Writes 32 base-4 digits, from the top bits down. */
KERNEL_STEP void write_planes(char *to, uint32_t high, uint32_t low, char zero);

/* OWN_PRINTERS, which are whole loops: see struct kernel. */

KERNEL_LOOP void print_integers(const uint64_t *values, size_t count, char after, char **ends);
KERNEL_LOOP void print_all_degrees(const double *values, size_t count, char after, char **ends);

#endif
