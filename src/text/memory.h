/* Allocation that does not return on failure, so that no caller carries a half-built result. */
#ifndef TEXT_MEMORY_H
#define TEXT_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The handler ends the process. Without one, running out of memory aborts. */
void memory_on_exhaustion(void (*handler)(void));
_Noreturn void memory_exhausted(void);

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
/* The same, for memory that will all be touched, in no order. */
void *allocate_scattered(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* For a large block that has yet to be touched. It saves page faults and misses in the TLB. */
void prefer_huge_pages(void *block, size_t size);

/* Makes room for one more item in an array of `count` that only this function has grown. */
void *grow_by_one(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
