/* Reads JSON tables from memory, for seeded tests and the fuzz target. */
#ifndef TESTS_JSON_TWINS_H
#define TESTS_JSON_TWINS_H

#include "text/buffer.h"

/* Appends the reader's name and the columns, then a line for each row, and any failure:
 *
 *     jsonl a b
 *     1: 'text' 5 +late=null
 *     2: null null ! message
 *     failed at 3: message
 */
void transcribe_json_table(span text, bool uses_flat_scanner, buffer *transcript);

/* The flat scanner against yajl; the framer, given pieces of this size, against itself given the
 * whole; and the framer against yajl. Returns what differed, or NULL. */
const char *compare_json_readers(span text, size_t piece_size);

#endif
