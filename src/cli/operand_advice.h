/* Operands are files, but people also type a query's values there: quadbatch move 341 2 1. */
#ifndef CLI_OPERAND_ADVICE_H
#define CLI_OPERAND_ADVICE_H

#include "cli/options.h"

/* Fails, with the command that was probably meant, if the operands are values and not files. */
bool operands_check_not_values(const options *chosen, problem *why);

#endif
