/* The formats of compression, each in a file of its own. A compressed file is a row of members
 * (zstd calls them frames), each of which unpacks by itself. So threads can pack their own chunks,
 * and a job can add to what another has written. */
#ifndef IO_CODEC_H
#define IO_CODEC_H

#include "io/shared_library.h"

/* The most text that `pack` takes. ISA-L counts bytes in 32 bits. */
enum { MAX_MEMBER_TEXT = 1 << 30 };

typedef enum {
    UNPACK_IN_MEMBER,   /* it needs more input, or more room */
    UNPACK_MEMBER_DONE, /* all of the member's text is out, and its checksum is right */
    UNPACK_DAMAGED,
    UNPACK_WINDOW_TOO_LARGE,
    UNPACK_NEEDS_DICTIONARY,
} unpack_status;

typedef struct {
    const char *name, *suffix;
    const char *library_package;

    /* Whether these bytes, of which there is at least one, agree with the start of a member. */
    bool (*may_start)(span bytes);

    /* The rest is NULL in a build without the library, and must wait for codec_load. */
    shared_library *library;

    void *(*unpacker_new)(void);
    /* Takes bytes from the front of `packed`, and appends at most `most`. It stops at the end of a
     * member, and the next call begins another. */
    unpack_status (*unpack)(void *unpacker, span *packed, buffer *into, size_t most);
    void (*unpacker_free)(void *unpacker);

    /* From any thread: appends one member, even for no text. */
    void (*pack)(span text, buffer *into);
} codec;

extern const codec gzip_codec, zstd_codec;

/* Each is NULL if there is none. */
const codec *codec_for_content(span start);
const codec *codec_for_name(const char *path);

/* `verb` starts the message of a failure: "reading" or "writing". */
bool codec_load(const codec *self, const char *verb, location where, problem *why);

#endif
