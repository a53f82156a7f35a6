/* What libFuzzer calls. A target aborts when a fast path and its twin differ. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "support/memory_run.h"
#include "support/twins.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void abort_if_different(const char *difference)
{
    if (difference) {
        fprintf(stderr, "the twins differ in %s\n", difference);
        abort();
    }
}

#endif
