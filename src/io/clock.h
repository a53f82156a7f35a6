#ifndef IO_CLOCK_H
#define IO_CLOCK_H

#include <time.h>

/* From some fixed moment. Setting the system's time does not change it. */
static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
