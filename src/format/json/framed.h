/* Cutting and splitting for JSON whose records are found by the framer. */
#ifndef FORMAT_READERS_JSON_FRAMED_H
#define FORMAT_READERS_JSON_FRAMED_H

#include "format/json/rows.h"

/* Appends to text that will be searched again from its start, and stops soon after the limit. The
 * text gets a terminator, and at the end of the source a line end. */
bool json_read_more(source *from, buffer *text, size_t limit, problem *why);

/* As a reader's `cut`. */
bool json_cut_framed(table_source *from, input_chunk *chunk, problem *why);

/* As a reader's `split`, given how to read a record. */
void json_split_framed(record_block *rows, span text, record_parser *parse);

#endif
