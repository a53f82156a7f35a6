/* JSON writes a character past U+FFFF as two \u escapes, which libyaml refuses. They are rewritten
 * as one \U escape, but only while all the text so far has been JSON, where a backslash in quotes
 * can be nothing but an escape. */
#ifndef JOBFILE_YAML_JSON_ESCAPES_H
#define JOBFILE_YAML_JSON_ESCAPES_H

#include "text/span.h"

typedef enum {
    JSON_AT_START,
    JSON_BEFORE_VALUE,
    JSON_AFTER_VALUE,
    JSON_IN_STRING,
    JSON_IN_ESCAPE,
    JSON_IS_NOT,
} json_state;

enum { JSON_PAIR_SIZE = 12, JSON_PAIR_SAVING = 2 };

json_state json_pass_byte(json_state state, char byte);

/* If these JSON_PAIR_SIZE bytes are a surrogate pair, writes its \U escape over their end. */
bool json_join_pair(char *text);

#endif
