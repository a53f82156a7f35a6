#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const span text = {(const char *)data, size};
    abort_if_different(runs_alike_both_ways(text, NULL) ? NULL : "a job file's transcript");
    return 0;
}
