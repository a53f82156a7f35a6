#ifndef IO_DESCRIPTOR_H
#define IO_DESCRIPTOR_H

#include "text/span.h"

/* Writes all of the bytes, and waits for room even if another process has made the descriptor
 * non-blocking. False, with errno set, on failure. Safe in a signal handler. */
bool descriptor_write(int descriptor, span bytes);

#endif
