/* Files that are not text, known by their first bytes so that a message can say what to do. */
#ifndef IO_FOREIGN_FORMAT_H
#define IO_FOREIGN_FORMAT_H

#include "text/span.h"

/* This much of a file's start tells every format but tar, whose mark is within TAR_BLOCK_SIZE. */
enum { SIGNATURE_SIZE = 8, TAR_BLOCK_SIZE = 512 };

/* What follows "this is" in the message, or NULL if the file may be text. */
const char *foreign_format_complaint(span start);

#endif
