/* JSON writes a character past U+FFFF as two \u escapes, which libyaml refuses. They are rewritten
 * as one \U escape. */
#ifndef JOBFILE_YAML_JSON_ESCAPES_H
#define JOBFILE_YAML_JSON_ESCAPES_H

#include "text/span.h"

enum { JSON_PAIR_SIZE = 12, JSON_PAIR_SAVING = 2 };

/* If these JSON_PAIR_SIZE bytes are a surrogate pair, writes its \U escape over their end. */
bool json_join_pair(char *text);

#endif
