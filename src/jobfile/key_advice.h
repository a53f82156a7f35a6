/* The keys that no job or query has: which are ignored, and what to tell someone about the rest. */
#ifndef JOBFILE_KEY_ADVICE_H
#define JOBFILE_KEY_ADVICE_H

#include "text/problem.h"

#define TABLE_ADVICE "name its operation first: quadbatch OP FILE (see --help)"

/* description, $schema, and any that starts with x-. */
bool is_ignored_name(span name);

/* Whether it is likely a misspelling of a query's key. */
bool is_like_a_query_key(span name);

/* The key that people mean by this word, or NULL. */
const char *key_for_synonym(span name, bool in_query);

phrase advice_for_key(span name, bool in_query);

/* The first known key that has a value straight after its colon or an equals sign; or empty. */
span find_cramped_key(span text);

/* For a name from find_cramped_key, whose next two bytes it reads. */
phrase advise_space(span name);

bool has_curly_quote(span text);

#endif
