#ifndef CLI_CPU_QUOTA_H
#define CLI_CPU_QUOTA_H

#include <stdint.h>

/* How many CPUs' worth of time the process's cgroups allow it, as `docker run --cpus` sets, rounded
 * up. UINT64_MAX if there is no quota. */
uint64_t cpu_quota(void);

#endif
