/* --help, made from the tables of operations, notations and keys, and advice on a command line. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

/* For one operation or, given NULL, for the program. */
void help_write(buffer *out, const operation *op);

/* Every operation and every option. */
void help_write_all(buffer *out);

/* Operands are files, but people also type a query's values there: quadbatch move 341 2 1. This
 * fails on those, with the command that was probably meant. */
bool operands_check_not_values(const options *chosen, problem *why);

#endif
