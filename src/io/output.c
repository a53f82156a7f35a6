#include "io/output.h"

#include "core/bits.h"
#include "io/path.h"
#include "text/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/xattr.h>
#include <unistd.h>

bool descriptor_write(int descriptor, span bytes)
{
    while (bytes.size > 0) {
        const ssize_t count = write(descriptor, bytes.data, bytes.size);
        if (count >= 0)
            bytes = span_from(bytes, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Linux keeps a file's ACL in this attribute. With one, the group bits of the mode are the ACL's
 * mask, so the mode alone would give the group all that any named user has. */
static const char acl_name[] = "system.posix_acl_access";

static bool copy_attribute(int descriptor, const char *path, const char *name)
{
    buffer value = {0};
    const ssize_t size =
        getxattr(path, name, buffer_reserve(&value, XATTR_SIZE_MAX), XATTR_SIZE_MAX);
    const bool ok = size >= 0 && fsetxattr(descriptor, name, value.data, (size_t)size, 0) == 0;
    buffer_free(&value);
    return ok;
}

/* These attributes vouch for the old contents, so they must not be copied to the new. */
static bool is_about_contents(const char *name)
{
    return strcmp(name, "security.capability") == 0 || strcmp(name, "security.ima") == 0 ||
           strcmp(name, "security.evm") == 0;
}

/* All but the ACL. The system's own may need privileges, so only a user's must be copied. */
static bool copy_attributes(int descriptor, const char *path)
{
    buffer names = {0};
    const ssize_t size = listxattr(path, buffer_reserve(&names, XATTR_LIST_MAX), XATTR_LIST_MAX);
    bool ok = true;
    for (ssize_t at = 0; ok && at < size; at += (ssize_t)strlen(names.data + at) + 1) {
        const char *name = names.data + at;
        ok = strcmp(name, acl_name) == 0 || is_about_contents(name) ||
             copy_attribute(descriptor, path, name) ||
             !span_starts_with(span_of(name), SPAN("user."));
    }
    buffer_free(&names);
    return ok;
}

/* Gives a new file, open and private, the owner, group, mode, ACL and extended attributes of the
 * old one at `path`, as far as this user may. It never lets in anyone whom the old file kept out.
 * False if the old file has an ACL that would not mean the same on the new one, or a user's
 * attribute that cannot be copied. The new file then stays private.
 *
 * Only root may give a file away, and some file systems have no modes, so neither is an error. */
static bool rights_copy(int descriptor, const char *path, const struct stat *old)
{
    if (!copy_attributes(descriptor, path))
        return false;
    const bool has_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    const bool has_group = has_owner || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    if (getxattr(path, acl_name, NULL, 0) <= 0)
        fremovexattr(descriptor, acl_name); /* which the directory's default may have given it */
    else if (!has_owner || !copy_attribute(descriptor, path, acl_name))
        return false;
    /* Another group gets only what everyone had. */
    const mode_t others_lack = ~old->st_mode & S_IRWXO;
    const mode_t withheld = has_group ? 0 : S_ISGID | others_lack << 3;
    fchmod(descriptor, old->st_mode & ALLPERMS & ~withheld);
    return true;
}

/* A draft is made beside its target and renamed over it, which is atomic. Some files can be written
 * but not replaced: one that is a mount point, as a container's often is, or one in a directory
 * that is read-only or sticky. The finished draft is copied into those. */

enum { COPY_STEP = 1 << 20, PRIVATE_MODE = S_IRUSR | S_IWUSR };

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

bool cannot_write(const char *name, problem *why)
{
    return fail(why, (location){name, 0}, "cannot write: %s; %s", strerror(errno),
                advice_for(errno));
}

/* Whether the error is about a file's name in its directory, so the file itself may be writable. */
static bool forbids_replacing(int cause)
{
    return cause == EACCES || cause == EPERM || cause == EROFS || cause == EBUSY || cause == EXDEV;
}

/* Removes a draft that was not kept. */
static void draft_free(draft_file *self)
{
    if (self->file)
        temporary_remove(self->file);
    free(self->target);
    *self = (draft_file){0};
}

static bool create_in_tmpdir(draft_file *self, int *descriptor, problem *why)
{
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory)
        directory = "/tmp";
    self->file = temporary_create(span_of(directory), PRIVATE_MODE, descriptor);
    return self->file || fail(why, (location){directory, 0},
                              "cannot make a temporary file: %s; set TMPDIR", strerror(errno));
}

/* Opens the draft for writing. `old` is the file at the path, or NULL. */
static bool draft_create(draft_file *self, const char *path, const struct stat *old,
                         int *descriptor, problem *why)
{
    *self = (draft_file){.name = path, .replaces = old != NULL};
    if (old && access(path, W_OK) != 0)
        return cannot_write(path, why);
    self->target = path_resolve(path);
    if (!self->target)
        return cannot_write(path, why);
    self->file = temporary_create(path_directory(self->target), old ? PRIVATE_MODE : DEFFILEMODE,
                                  descriptor);
    if (self->file) {
        self->must_be_copied = old && !rights_copy(*descriptor, self->target, old);
        return true;
    }
    self->must_be_copied = old && forbids_replacing(errno);
    if (self->must_be_copied ? create_in_tmpdir(self, descriptor, why) : cannot_write(path, why))
        return true;
    draft_free(self);
    return false;
}

/* EINVAL means that the file system cannot sync, which is no failure. */
static bool sync_descriptor(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

/* Waits until the draft is on the disk, if it is to be renamed over an old file. Otherwise a power
 * cut could leave neither the old contents nor the new. */
static bool draft_sync(const draft_file *self, problem *why)
{
    if (!self->replaces || self->must_be_copied)
        return true;
    const int descriptor = open(self->file->path, O_WRONLY | O_CLOEXEC);
    const bool ok =
        (descriptor >= 0 && sync_descriptor(descriptor)) || cannot_write(self->name, why);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

/* Reserves the space first, so that a full disk is found while the old contents are still whole. It
 * is no failure if the file system cannot reserve space. */
static bool reserve_space(int from, int to)
{
    struct stat status;
    return fstat(from, &status) == 0 &&
           (fallocate(to, FALLOC_FL_KEEP_SIZE, 0, status.st_size) == 0 ||
            (errno != ENOSPC && errno != EDQUOT && errno != EFBIG));
}

static bool copy_bytes(int from, int to, buffer *block)
{
    for (off_t size = 0;;) {
        const ssize_t count = read(from, block->data, COPY_STEP);
        if (count <= 0)
            return count == 0 && ftruncate(to, size) == 0;
        if (!descriptor_write(to, (span){block->data, (size_t)count}))
            return false;
        size += count;
    }
}

/* Closes `to`. If this fails the old contents are gone, so the draft is left for the user. */
static bool overwrite(draft_file *self, int from, int to, bool syncs, problem *why)
{
    buffer block = {0};
    buffer_reserve(&block, COPY_STEP);
    const bool is_copied = copy_bytes(from, to, &block) && (!syncs || sync_descriptor(to));
    const int cause = errno;
    const bool ok = close(to) == 0 && is_copied;
    if (!ok) {
        problem_set(why, (location){self->name, 0},
                    "cannot write: %s, and the file is now partly overwritten; copy its new "
                    "contents from %s",
                    strerror(is_copied ? errno : cause), self->file->path);
        temporary_forget(self->file);
        self->file = NULL;
    }
    buffer_free(&block);
    return ok;
}

static bool copy_into_target(draft_file *self, keep_rules rules, problem *why)
{
    if (rules.shares_inode)
        return fail(
            why, (location){self->name, 0},
            "this can only be overwritten, but it is a hard link to another file of the run; "
            "give each a file of its own");
    /* The draft has the old file's mode, which may not let it be read. */
    chmod(self->file->path, PRIVATE_MODE);
    const int from = open(self->file->path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return cannot_write(self->name, why);
    const int to = open(self->target, O_WRONLY | O_CLOEXEC);
    const bool is_ready = (to >= 0 && reserve_space(from, to)) || cannot_write(self->name, why);
    if (!is_ready && to >= 0)
        close(to);
    const bool ok = is_ready && overwrite(self, from, to, rules.syncs, why);
    close(from);
    return ok;
}

/* Puts the draft in its place. Signals must be held. */
static bool draft_keep(draft_file *self, keep_rules rules, problem *why)
{
    if (self->must_be_copied)
        return copy_into_target(self, rules, why);
    if (rename(self->file->path, self->target) != 0)
        return self->replaces && forbids_replacing(errno) ? copy_into_target(self, rules, why)
                                                          : cannot_write(self->name, why);
    temporary_forget(self->file);
    self->file = NULL;
    return true;
}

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
    *self = (output){.name = name, .kind = OUTPUT_DRAFT, .draft = {.name = name}};
    return create_in_tmpdir(&self->draft, &self->descriptor, why);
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

bool output_write_packed(output *self, span bytes, problem *why)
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

bool output_write(output *self, span text, problem *why)
{
    if (!self->codec)
        return output_write_packed(self, text, why);
    buffer packed = {0};
    output_pack(self, text, &packed);
    const bool ok = output_write_packed(self, buffer_span(&packed), why);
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
    const bool ok = output_write_packed(self, buffer_span(&member), why);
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

/* A FIFO stays open, as its reader would take a close for the end of the output. */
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

bool lone_output_close(output *self, bool syncs, problem *why)
{
    if (!problem_is_set(why) && output_finish(self, syncs, why)) {
        const sigset_t before = signals_hold();
        output_keep(self, (keep_rules){syncs, false}, why);
        signals_release(&before);
    }
    output_free(self);
    return !problem_is_set(why);
}
