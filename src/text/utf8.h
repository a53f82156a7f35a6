#ifndef TEXT_UTF8_H
#define TEXT_UTF8_H

#include "text/buffer.h"

/* The size of the character that starts the text, or 0 if that is not UTF-8. */
size_t utf8_decode(span text, uint32_t *code_point);
bool utf8_is_valid(span text);

/* Appends text for a person to read. Control characters, direction overrides and bytes that are
 * not UTF-8 become \xNN, so that nothing in a file can drive a terminal or break an SVG. */
void utf8_add_printable(buffer *out, span text);

/* Appends any bytes as one line of printable text, for an element or a value in double quotes. */
void xml_add_text(buffer *out, span text);

/* Appends text as a JSON string, with its quotes. A byte that is not UTF-8 becomes U+FFFD, so the
 * caller must have reported it. */
void json_add_string(buffer *out, span text);

#endif
