#include "io/output.h"

#include "core/bits.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *advice_for(int cause)
{
    switch (cause) {
    case ENOSPC:
    case EDQUOT:
        return "free some space and run again";
    case EFBIG:
        return "raise the limit on file size (ulimit -f)";
    case ENOENT:
        return "create its directory first";
    case EACCES:
    case EPERM:
        return "check the permissions of the file and its directory";
    default:
        return "choose another output";
    }
}

static bool cannot_write(const output *self, problem *why)
{
    return fail(why, (location){self->name, 0}, "cannot write: %s; %s", strerror(errno),
                advice_for(errno));
}

static mode_t default_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Only root may give a file away, and some file systems have no modes, so neither is an error. */
static void copy_ownership(int descriptor, const struct stat *old)
{
    const bool same_group = !old || fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    const mode_t mode = old ? old->st_mode & 07777 : default_mode();
    fchmod(descriptor, same_group ? mode : mode & ~(mode_t)S_ISGID);
}

static bool open_draft(output *self, const char *path, const struct stat *old, problem *why)
{
    if (old && access(path, W_OK) != 0)
        return cannot_write(self, why);
    self->target = path_resolve(path);
    if (self->target)
        self->draft = temporary_create(path_directory(self->target), &self->descriptor);
    if (!self->draft) {
        cannot_write(self, why);
        free(self->target);
        return false;
    }
    copy_ownership(self->descriptor, old);
    return true;
}

bool output_open(output *self, const char *path, problem *why)
{
    *self = (output){.name = "standard output", .descriptor = STDOUT_FILENO};
    if (!path_is_standard(path)) {
        self->name = path;
        self->codec = codec_for_name(path);
        if (self->codec && !codec_load(self->codec, "writing", (location){path, 0}, why))
            return false;
        struct stat old;
        const bool exists = stat(path, &old) == 0;
        if (!exists && errno != ENOENT)
            return cannot_write(self, why);
        /* What is open already must be added to, and not replaced. */
        if (!path_names_descriptor(path) && (!exists || S_ISREG(old.st_mode)))
            return open_draft(self, path, exists ? &old : NULL, why);
        self->descriptor = open(path, O_WRONLY | O_APPEND | O_NOCTTY);
        if (self->descriptor < 0)
            return cannot_write(self, why);
    }
    self->is_terminal = isatty(self->descriptor);
    return true;
}

bool output_open_scratch(output *self, const char *name, problem *why)
{
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory)
        directory = "/tmp";
    *self = (output){.name = name};
    self->draft = temporary_create(span_of(directory), &self->descriptor);
    return self->draft || fail(why, (location){directory, 0},
                               "cannot make a temporary file: %s; set TMPDIR", strerror(errno));
}

static bool write_bytes(output *self, span text, problem *why)
{
    self->has_bytes |= text.size > 0;
    if (self->descriptor < 0)
        self->descriptor = open(self->draft->path, O_WRONLY | O_APPEND);
    if (self->descriptor < 0)
        return cannot_write(self, why);
    while (text.size > 0) {
        const ssize_t count = write(self->descriptor, text.data, text.size);
        if (count >= 0)
            text = span_from(text, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = self->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return cannot_write(self, why);
    }
    return true;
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
    const int descriptor = self->descriptor;
    self->descriptor = -1;
    return descriptor <= STDERR_FILENO || close(descriptor) == 0 || cannot_write(self, why);
}

bool output_pause(output *self, problem *why)
{
    return !self->draft || close_descriptor(self, why);
}

bool output_close(output *self, bool keep, problem *why)
{
    bool ok = !keep || write_member_if_empty(self, why);
    ok = close_descriptor(self, why) && ok;
    const char *new_path = ok && keep ? self->target : NULL;
    if (self->draft && !temporary_release(self->draft, new_path) && new_path)
        ok = cannot_write(self, why);
    free(self->target);
    return ok;
}
