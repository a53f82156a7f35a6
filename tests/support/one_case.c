/* A solution of Baekjoon 1074 that reads one case. Its argument names its fault, if it has one. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *fault = argc > 1 ? argv[1] : "";
    char line[100], *rest = line;
    if (!fgets(line, sizeof line, stdin))
        return 1;
    const uint64_t depth = strtoull(rest, &rest, 10);
    const uint64_t row = strtoull(rest, &rest, 10);
    const uint64_t col = strtoull(rest, &rest, 10);
    if (strcmp(fault, "crashing") == 0 && row == 0)
        raise(SIGSEGV);
    for (volatile int loops = strcmp(fault, "looping") == 0 && depth == 17 && row == 0; loops;)
        continue;
    uint64_t index = 0;
    for (uint64_t level = depth; level-- > 0;)
        index = index << 2 | (row >> level & 1) << 1 | (col >> level & 1);
    printf("%llu\n", (unsigned long long)(strcmp(fault, "32-bit") == 0 ? (uint32_t)index : index));
    return 0;
}
