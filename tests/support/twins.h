/* Runs a fast path and its plain twin on the same text, on every kernel. Seeded tests and fuzz
 * targets share these. Each returns what differed, or NULL. */
#ifndef TESTS_TWINS_H
#define TESTS_TWINS_H

#include "kernel/kernel.h"

/* Takes the kernels that can run here, one at a time: for (size_t i = 0; next_kernel(&i, &cpu);) */
static inline bool next_kernel(size_t *place, const struct kernel **kernel)
{
    while ((*kernel = kernels[*place]) != NULL) {
        ++*place;
        if ((*kernel)->is_supported())
            return true;
    }
    return false;
}

/* The kernels' CSV index and rewrite, and the search for a chunk's end, against csv_read. */
const char *compare_csv_readers(span text, char delimiter);

/* The kernels' parsers against the strict ones and the library's, and degrees against strtod. The
 * values are parted by line ends. */
const char *compare_value_parsers(span text);

#endif
