/* A difference names its case as "name=value name=value", so that it can be asked again. */
#ifndef CHECK_CASE_NAME_H
#define CHECK_CASE_NAME_H

#include "batch/batch.h"

/* Adds one pair to the name that starts at `start`. A long value is cut short. */
void case_name_add(buffer *out, size_t start, span name, span value);

/* Adds a row's id, if it has one, its operation, and each value that the row or its job gives. */
void case_name_of_row(buffer *out, span id, const batch *rows, size_t row);

/* The same name in two steps, since every row needs the first and only a difference the second.
 * To pack some rows of a batch: begin, add each row's id, and then add their values. */
void case_pack_begin(buffer *out, const struct plan *plan);
void case_pack_id(buffer *out, span id);
void case_pack_values(buffer *out, const batch *rows, size_t first, size_t count);
void case_name_of_packed(buffer *out, span packed, size_t index, size_t count);

#endif
