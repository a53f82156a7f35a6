#include "io/output.h"

#include "core/bits.h"
#include "io/descriptor.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* The descriptor itself is used. Opening its path again would give a second position in the file,
 * and what went through one would overwrite what went through the other. */
static bool inherit(output *self, int descriptor, problem *why)
{
    self->kind = OUTPUT_INHERITED;
    self->descriptor = descriptor;
    /* Those that this program has opened close on exec, and those that it was given cannot. */
    return fcntl(descriptor, F_GETFD) == 0 ||
           fail(why, (location){self->name, 0},
                "cannot write: descriptor %d is not open; redirect it (%d>FILE), or name a file",
                descriptor, descriptor);
}

static bool open_descriptor(output *self, problem *why)
{
    const char *path = self->kind == OUTPUT_DRAFT ? self->draft.file->path : self->name;
    self->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    return self->descriptor >= 0 || cannot_write(self->name, why);
}

static bool open_path(output *self, const char *path, problem *why)
{
    const int descriptor = path_descriptor(path);
    if (descriptor >= 0)
        return inherit(self, descriptor, why);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return cannot_write(path, why);
    if (exists && !S_ISREG(old.st_mode)) {
        self->kind = S_ISFIFO(old.st_mode) ? OUTPUT_FIFO : OUTPUT_DEVICE;
        return open_descriptor(self, why);
    }
    self->kind = OUTPUT_DRAFT;
    return draft_create(&self->draft, path, exists ? &old : NULL, &self->descriptor, why);
}

bool output_open(output *self, const char *path, problem *why)
{
    *self =
        (output){.name = "standard output", .kind = OUTPUT_INHERITED, .descriptor = STDOUT_FILENO};
    if (!path_is_standard(path)) {
        self->name = path;
        self->codec = codec_for_name(path);
        if ((self->codec && !codec_load(self->codec, "writing", (location){path, 0}, why)) ||
            !open_path(self, path, why))
            return false;
    }
    self->is_terminal = self->kind != OUTPUT_DRAFT && isatty(self->descriptor);
    return true;
}

bool output_open_scratch(output *self, const char *name, problem *why)
{
    *self = (output){.name = name, .kind = OUTPUT_DRAFT};
    return draft_create_scratch(&self->draft, name, &self->descriptor, why);
}

/* The disk then works while the rows are computed, so the final sync has less to wait for. That
 * sync also reports any failure. */
static void start_flushing(output *self, size_t added)
{
    enum { FLUSH_STEP = 8 << 20 };
    self->unflushed_size += added;
    if (self->will_sync && self->draft.replaces && self->unflushed_size >= FLUSH_STEP &&
        self->descriptor >= 0) {
        sync_file_range(self->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        self->unflushed_size = 0;
    }
}

static bool write_bytes(output *self, span bytes, problem *why)
{
    start_flushing(self, bytes.size);
    self->has_bytes |= bytes.size > 0;
    return (self->descriptor >= 0 || open_descriptor(self, why)) &&
           (descriptor_write(self->descriptor, bytes) || cannot_write(self->name, why));
}

void output_pack(const output *self, span text, buffer *packed)
{
    for (size_t done = 0; done < text.size; done += MAX_MEMBER_TEXT)
        self->codec->pack((span){text.data + done, smaller(text.size - done, MAX_MEMBER_TEXT)},
                          packed);
}

bool output_write_packed(output *self, span packed, problem *why)
{
    return write_bytes(self, packed, why);
}

bool output_write(output *self, span text, problem *why)
{
    if (!self->codec)
        return write_bytes(self, text, why);
    buffer packed = {0};
    output_pack(self, text, &packed);
    const bool ok = write_bytes(self, buffer_span(&packed), why);
    buffer_free(&packed);
    return ok;
}

/* A compressed file needs a member, even if it has no text. */
static bool write_member_if_empty(output *self, problem *why)
{
    if (!self->codec || self->has_bytes)
        return true;
    buffer member = {0};
    self->codec->pack(SPAN(""), &member);
    const bool ok = write_bytes(self, buffer_span(&member), why);
    buffer_free(&member);
    return ok;
}

static bool close_descriptor(output *self, problem *why)
{
    if (self->kind == OUTPUT_INHERITED || self->descriptor < 0)
        return true;
    const bool ok = close(self->descriptor) == 0 || cannot_write(self->name, why);
    self->descriptor = -1;
    return ok;
}

/* The reader of a FIFO would take its closing for the end. */
bool output_pause(output *self, problem *why)
{
    return self->kind == OUTPUT_FIFO || close_descriptor(self, why);
}

bool output_finish(output *self, bool syncs, problem *why)
{
    return write_member_if_empty(self, why) && close_descriptor(self, why) &&
           (!syncs || self->kind != OUTPUT_DRAFT || draft_sync(&self->draft, why));
}

bool output_keep(output *self, keep_rules rules, problem *why)
{
    return !self->draft.target || draft_keep(&self->draft, rules, why);
}

void output_free(output *self)
{
    if (self->kind != OUTPUT_INHERITED && self->descriptor >= 0)
        close(self->descriptor);
    draft_free(&self->draft);
}
