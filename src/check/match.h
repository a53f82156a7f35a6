/* Compares a result with what was wanted: as text, except that degrees match within 10^-12. */
#ifndef CHECK_MATCH_H
#define CHECK_MATCH_H

#include "text/span.h"

/* Matches `got` against the start of *wanted, word by word, and takes that much from *wanted.
 * Words are parted by white space, and in `got` by the separator as well. */
bool match_start(span *wanted, span got, char separator, bool has_degrees);

/* Whether there is nothing but white space left. */
bool match_is_over(span wanted);

#endif
