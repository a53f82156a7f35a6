/* A difference names its case as "name=value name=value", so that it can be asked again. */
#ifndef CHECK_CASE_NAME_H
#define CHECK_CASE_NAME_H

#include "query/batch.h"

/* Adds one pair to the name that starts at `start`. A long value is cut short. */
void case_name_add(buffer *out, size_t start, span name, span value);

/* Adds a row's id, if it has one, its operation, and each value that the row or its job gives. */
void case_name_of_row(buffer *out, span id, const batch *rows, size_t row);

#endif
