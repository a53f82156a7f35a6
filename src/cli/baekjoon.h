/* The input formats of Baekjoon problems 1891 and 1074: cases of values parted by white space. */
#ifndef CLI_BAEKJOON_H
#define CLI_BAEKJOON_H

#include "cli/options.h"

/* Answers the cases in the files that the operands name or, with none, on standard input. In a
 * check it marks another program: the one that --run starts, or the answers that --baseline names.
 */
bool baekjoon_run(struct run *run, options *chosen);

#endif
