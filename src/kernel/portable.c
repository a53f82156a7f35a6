/* The kernel for any CPU. It overrides none of the generic steps. */
#define KERNEL_TARGET
#include "kernel/loops.h"

static bool runs_anywhere(void)
{
    return true;
}

const struct kernel kernel_portable = {
    .name = "portable", .is_supported = runs_anywhere, KERNEL_LOOPS};
