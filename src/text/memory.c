#include "text/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
    exhaustion_handler = handler;
}

void memory_exhausted(void)
{
    if (exhaustion_handler)
        exhaustion_handler();
    abort();
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        memory_exhausted();
    return block;
}

/* If the system refuses, the run is only slower. */
void prefer_huge_pages(void *block, size_t size)
{
    const size_t huge = 2 << 20, lead = -(uintptr_t)block % huge;
    if (size >= 4 * huge)
        madvise((char *)block + lead, (size - lead) / huge * huge, MADV_HUGEPAGE);
}

void *allocate_scattered(size_t count, size_t size)
{
    void *block = allocate(count, size);
    prefer_huge_pages(block, count * size);
    return block;
}

void *reallocate(void *block, size_t count, size_t size)
{
    size_t bytes;
    void *moved =
        __builtin_mul_overflow(count, size, &bytes) ? NULL : realloc(block, bytes ? bytes : 1);
    if (!moved)
        memory_exhausted();
    return moved;
}

void *grow_by_one(void *items, size_t count, size_t size)
{
    const int is_full = (count & (count - 1)) == 0;
    return is_full ? reallocate(items, count ? 2 * count : 1, size) : items;
}
