#include <config.h>

#include "kernel/kernel.h"

const struct kernel *const kernels[] = {
#ifdef HAVE_AVX2_KERNEL
    &kernel_avx2,
#endif
#ifdef HAVE_NEON_KERNEL
    &kernel_neon,
#endif
    &kernel_portable,
    NULL,
};

const struct kernel *kernel_find(const char *name)
{
    for (const struct kernel *const *each = kernels; *each; each++)
        if ((strcmp(name, "auto") == 0 || strcmp(name, (*each)->name) == 0) &&
            (*each)->is_supported())
            return *each;
    return NULL;
}
