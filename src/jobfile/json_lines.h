/* A job file that has a query on each line.
 *
 * Lines stand alone, so whole lines are lent to the workers as soon as they have arrived. A worker
 * gives each line that is not plain to a libyaml parser of its own, and a line that is broken
 * becomes a row error. A line of --- shows that the lines were YAML documents, and ends them. */
#ifndef JOBFILE_JSON_LINES_H
#define JOBFILE_JSON_LINES_H

#include "jobfile/fast/chunk_relay.h"

/* Reads ahead from the start of a file, as little as it can, and takes nothing. It fails if the
 * lines are the rows of a table. */
bool json_lines_detect(yaml_input *input, problem *why);

/* Gives an empty list the next lines, unscanned. If there are none, the input is left at the end or
 * at a ---, for libyaml. */
bool json_lines_lend(chunk_relay *relay, query_list *list, problem *why);

/* On any thread. */
void json_lines_scan(text_chunk *chunk, bool uses_fast_items, query_list *list);

#endif
