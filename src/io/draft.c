/* A draft is made beside its target and renamed over it, which is atomic. Some files can be written
 * but not replaced: one that is a mount point, as a container's often is, or one in a directory
 * that is read-only or sticky. The finished draft is copied into those. */
#include "io/draft.h"

#include "io/descriptor.h"
#include "io/path.h"
#include "io/rights.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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
static bool is_name_fixed(int cause)
{
    return cause == EACCES || cause == EPERM || cause == EROFS || cause == EBUSY || cause == EXDEV;
}

static bool create_elsewhere(draft_file *self, int *descriptor, problem *why)
{
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory)
        directory = "/tmp";
    self->file = temporary_create(span_of(directory), PRIVATE_MODE, descriptor);
    return self->file || fail(why, (location){directory, 0},
                              "cannot make a temporary file: %s; set TMPDIR", strerror(errno));
}

bool draft_create_scratch(draft_file *self, const char *name, int *descriptor, problem *why)
{
    *self = (draft_file){.name = name};
    return create_elsewhere(self, descriptor, why);
}

bool draft_create(draft_file *self, const char *path, const struct stat *old, int *descriptor,
                  problem *why)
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
    self->must_be_copied = old && is_name_fixed(errno);
    if (self->must_be_copied ? create_elsewhere(self, descriptor, why) : cannot_write(path, why))
        return true;
    draft_free(self);
    return false;
}

/* EINVAL is from a file system that has no such thing. */
static bool sync_descriptor(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

bool draft_sync(const draft_file *self, problem *why)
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

/* So that a full disk is met while the old contents are still whole. Not every file system can. */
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

bool draft_keep(draft_file *self, keep_rules rules, problem *why)
{
    if (self->must_be_copied)
        return copy_into_target(self, rules, why);
    if (rename(self->file->path, self->target) != 0)
        return self->replaces && is_name_fixed(errno) ? copy_into_target(self, rules, why)
                                                      : cannot_write(self->name, why);
    temporary_forget(self->file);
    self->file = NULL;
    return true;
}

void draft_free(draft_file *self)
{
    if (self->file)
        temporary_remove(self->file);
    free(self->target);
    *self = (draft_file){0};
}
