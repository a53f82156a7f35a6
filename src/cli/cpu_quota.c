/* Each line of /proc/self/cgroup is ID:CONTROLLERS:PATH. In version 2 of cgroups there is one line,
 * with no controllers; in version 1 the line that counts lists `cpu`. A quota on any directory from
 * PATH up binds the process. A container may see only the top one, which is then its own. */
#include "cli/cpu_quota.h"

#include "core/bits.h"
#include "text/buffer.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Reads the first line. The text is empty if there is none. */
static void read_setting(buffer *directory, const char *name, char *text, int room)
{
    const size_t size = directory->size;
    buffer_printf(directory, "/%s", name);
    FILE *file = fopen(buffer_string(directory), "re");
    directory->size = size;
    if (!file || !fgets(text, room, file))
        *text = '\0';
    if (file)
        fclose(file);
}

/* Both versions give microseconds of CPU time for each period. No quota is "max", or -1. */
static uint64_t quota_in(buffer *directory, bool is_version_2)
{
    char text[64], *rest;
    read_setting(directory, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    const long long quota = strtoll(text, &rest, 10);
    if (quota <= 0)
        return UINT64_MAX;
    if (!is_version_2)
        read_setting(directory, "cpu.cfs_period_us", text, sizeof text);
    const long long period = strtoll(is_version_2 ? rest : text, NULL, 10);
    return period > 0 ? (uint64_t)((quota - 1) / period + 1) : UINT64_MAX;
}

static uint64_t least_quota_above(span path, bool is_version_2)
{
    buffer directory = {0};
    buffer_add(&directory, is_version_2 ? SPAN("/sys/fs/cgroup") : SPAN("/sys/fs/cgroup/cpu"));
    uint64_t least = quota_in(&directory, is_version_2);
    for (span name; span_split(&path, '/', &name);) {
        if (name.size == 0)
            continue;
        buffer_printf(&directory, "/%.*s", (int)name.size, name.data);
        least = smaller(least, quota_in(&directory, is_version_2));
    }
    buffer_free(&directory);
    return least;
}

static bool lists_cpu(span controllers)
{
    for (span name; span_split(&controllers, ',', &name);)
        if (span_is(name, "cpu"))
            return true;
    return false;
}

uint64_t cpu_quota(void)
{
    uint64_t least = UINT64_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        span rest = {line, strcspn(line, "\n")}, id, controllers;
        if (span_split(&rest, ':', &id) && span_split(&rest, ':', &controllers) &&
            (controllers.size == 0 || lists_cpu(controllers)))
            least = smaller(least, least_quota_above(rest, controllers.size == 0));
    }
    fclose(groups);
    return least;
}
