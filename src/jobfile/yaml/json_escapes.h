/* Characters of a JSON string that libyaml would refuse or change, as escapes that it takes. */
#ifndef JOBFILE_YAML_JSON_ESCAPES_H
#define JOBFILE_YAML_JSON_ESCAPES_H

#include "text/buffer.h"

enum { JSON_PAIR_SIZE = 12, JSON_PAIR_SAVING = 2 };

/* JSON writes a character past U+FFFF as two \u escapes. If these JSON_PAIR_SIZE bytes are such a
 * pair, writes one \U escape over their end. */
bool json_join_pair(char *text);

/* If the text starts with a character that YAML 1.1 bans or takes for a line end, appends its
 * escape and returns its size. Otherwise 0. */
size_t json_escape_unprintable(span text, buffer *out);

#endif
