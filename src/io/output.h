/* Somewhere to write. A regular file is written as a draft, which takes its place when it is kept.
 * Descriptors, FIFOs and devices are written directly. What goes to a name that ends in .gz or .zst
 * is compressed. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/codec.h"
#include "io/temporary.h"

#include <sys/stat.h>

/* Writes all of the bytes, and waits for room even if another process has made the descriptor
 * non-blocking. False, with errno set, on failure. Safe in a signal handler. */
bool descriptor_write(int descriptor, span bytes);

/* A regular file's new contents, held in a temporary file until they are kept. */
typedef struct {
    temporary *file;  /* NULL if there is no draft, or it has been kept */
    const char *name; /* for messages */
    char *target;     /* where it goes when it is kept; NULL for scratch */
    bool replaces;    /* a file was there */
    bool must_be_copied;
} draft_file;

typedef struct {
    bool syncs;
    /* Another file of the run is a hard link to this one, so a copy would overwrite that too. */
    bool shares_inode;
} keep_rules;

/* Records errno as the reason why a file cannot be written, with advice. Always false. */
bool cannot_write(const char *name, problem *why);

typedef enum { OUTPUT_INHERITED, OUTPUT_DRAFT, OUTPUT_DEVICE, OUTPUT_FIFO } output_kind;

typedef struct {
    /* Fixed while the output is open, so any thread may read them. */
    const char *name;
    output_kind kind;
    bool is_terminal;
    const codec *codec; /* NULL for plain text */

    /* Owned by the one thread that is writing. */
    int descriptor; /* -1 while paused */
    bool has_bytes;
    bool will_sync;        /* set by the caller, if output_finish is going to */
    size_t unflushed_size; /* written since the disk was last set to work */
    draft_file draft;
} output;

/* The path "-" is standard output. An output that failed to open needs no freeing. */
bool output_open(output *self, const char *path, problem *why);

/* A draft in the temporary directory that is never kept. */
bool output_open_scratch(output *self, const char *name, problem *why);

/* Compresses the text first, if the output has a codec. */
bool output_write(output *self, span text, problem *why);

/* The two halves of output_write for an output with a codec, so that workers can compress side by
 * side. The first appends to `packed`, and may be called from any thread at any time. */
void output_pack(const output *self, span text, buffer *packed);
bool output_write_packed(output *self, span packed, problem *why);

/* Closes a draft or a device until the next write, so that a run of many jobs holds few
 * descriptors. Some file systems only report a failed write here. */
bool output_pause(output *self, problem *why);

/* The end comes in steps, so that a run can do all that is slow before it replaces any file. First
 * the last bytes are written and synced. Then, with signals held, a draft takes its place. */
bool output_finish(output *self, bool syncs, problem *why);
bool output_keep(output *self, keep_rules rules, problem *why);

/* Discards a draft that was not kept. */
void output_free(output *self);

/* For an output that belongs to no job. Puts it in place unless `why` is set already, and frees it.
 * Returns false if `why` is set at the end. */
bool lone_output_close(output *self, bool syncs, problem *why);

#endif
