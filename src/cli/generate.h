/* quadbatch generate: cases with their answers, to test another program with. */
#ifndef CLI_GENERATE_H
#define CLI_GENERATE_H

#include "cli/options.h"
#include "output/observer.h"

extern const char generate_help[];

/* The first operand is the kind of case. */
bool generate_run(const options *chosen, const observer *listener, problem *why);

#endif
