/* The input formats of Baekjoon problems 1891 and 1074: cases of values parted by white space. */
#ifndef CLI_BAEKJOON_H
#define CLI_BAEKJOON_H

#include "run/run.h"

/* Answers the cases in a file, or on standard input for "-". The flags may say where to write. */
bool baekjoon_run(struct run *run, const char *format_name, const char *path,
                  const settings *flags);

#endif
