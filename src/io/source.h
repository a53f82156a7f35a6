/* A file or standard input, read as UTF-8 without a BOM. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "text/problem.h"

#include <iconv.h>

typedef struct {
    const char *name;
    int descriptor;
    int wake[2];   /* a pipe that interrupts a wait for input; -1 for regular files */
    uint64_t size; /* 0 if not known */
    uint64_t bytes_read;
    bool at_end;
    bool is_begun, is_utf16;
    iconv_t utf16;
    buffer undecoded;
} source;

/* The name that messages give to a path. */
const char *source_name(const char *path);

/* The path "-" is standard input. A source that failed to open needs no closing. */
bool source_open(source *self, const char *path, const char *name, problem *why);

/* Appends what is there, about `most` bytes at most, and waits only if there is nothing.
 * Having appended nothing, it sets at_end. */
bool source_read(source *self, buffer *into, size_t most, problem *why);

/* From any thread: makes reads that would wait fail. */
void source_cancel(const source *self);

void source_close(source *self);

#endif
