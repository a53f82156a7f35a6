#ifndef TEXT_JSON_STRING_H
#define TEXT_JSON_STRING_H

#include "text/buffer.h"

/* Appends text as a JSON string, with its quotes. A byte that is not UTF-8 becomes U+FFFD, so the
 * caller must have reported it. */
void json_add_string(buffer *out, span text);

#endif
