/* --help, made from the tables of operations, notations and keys. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "query/operation.h"

/* For one operation or, given NULL, for the program. */
void help_write(buffer *out, const operation *op);

#endif
