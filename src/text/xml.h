#ifndef TEXT_XML_H
#define TEXT_XML_H

#include "text/buffer.h"

/* Appends any bytes as one line of printable text, for an element or a value in double quotes. */
void xml_add_text(buffer *out, span text);

#endif
