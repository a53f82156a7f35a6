/* A file or standard input, unpacked if it is gzip or zstd, and read as UTF-8 without a BOM. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "io/codec.h"
#include "text/span.h"

#include <iconv.h>

/* It belongs to the one thread that is reading. Only source_cancel may be called from another. */
typedef struct {
    const char *name;
    uint64_t size;       /* of the file as it is stored; 0 if not known */
    uint64_t bytes_read; /* of that size */
    bool at_end;

    /* The rest is private. */
    int descriptor;
    int wake[2]; /* a pipe that interrupts a wait for input; -1 for regular files */
    bool has_detected_format, has_no_more_bytes;

    const codec *codec; /* NULL if the file is not compressed */
    void *unpacker;
    buffer packed;
    span packed_rest; /* what the codec has yet to take of `packed` */
    bool is_in_member;

    bool is_utf16;
    iconv_t utf16;
    buffer undecoded; /* unpacked, and not yet given out */
    uint64_t bytes_decoded;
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

/* This much of a file's start tells every format but tar, whose mark is within TAR_BLOCK_SIZE. */
enum { SIGNATURE_SIZE = 8, TAR_BLOCK_SIZE = 512 };

#endif
