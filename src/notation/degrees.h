/* What the notations in degrees share. */
#ifndef NOTATION_DEGREES_H
#define NOTATION_DEGREES_H

#include "query/batch.h"

/* Refuses a row that is too deep for degrees. Returns whether the row is good. */
bool check_degrees_depth(batch *rows, size_t row);

#endif
