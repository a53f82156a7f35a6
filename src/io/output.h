/* Somewhere to write. A regular file is written beside its place and renamed when it is kept, so
 * it is replaced whole or not at all. Standard output, FIFOs and devices are written directly.
 * What goes to a name that ends in .gz or .zst is compressed. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/compression/codec.h"
#include "io/temporary.h"

typedef struct {
    const char *name;
    int descriptor; /* -1 while paused */
    bool is_terminal;
    const codec *codec; /* NULL for plain text; fixed while the output is open */
    bool has_bytes;
    temporary *draft;
    char *target; /* where the draft goes when it is kept; NULL for scratch */
} output;

/* The path "-" is standard output. An output that failed to open needs no closing. */
bool output_open(output *self, const char *path, problem *why);

/* A draft in the temporary directory that is never kept. */
bool output_open_scratch(output *self, const char *name, problem *why);

/* Compresses the text first, if the output has a codec. */
bool output_write(output *self, span text, problem *why);

/* The two halves of output_write for an output with a codec, so that workers can compress side by
 * side. The first appends to `packed`, and may be called from any thread at any time. */
void output_pack(const output *self, span text, buffer *packed);
bool output_write_packed(output *self, span packed, problem *why);

/* Closes a draft until the next write. Some file systems only report a failed write here. */
bool output_pause(output *self, problem *why);

bool output_close(output *self, bool keep, problem *why);

#endif
