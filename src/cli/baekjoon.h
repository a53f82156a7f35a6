/* The input formats of Baekjoon problems 1891 and 1074: cases of values parted by white space. */
#ifndef CLI_BAEKJOON_H
#define CLI_BAEKJOON_H

#include "engine/run.h"

/* Answers the cases in the files or, with none, on standard input. The flags may say where to
 * write, and name a baseline: another program's answers, a line for each case. */
bool baekjoon_run(struct run *run, const char *format_name, char *const *paths, size_t path_count,
                  settings *flags);

#endif
