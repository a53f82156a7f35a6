#include "io/path.h"

#include "text/buffer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

static char *join(span first, const char *between, const char *last)
{
    buffer joined = {0};
    buffer_printf(&joined, "%.*s%s%s", (int)first.size, first.data, between, last);
    char *copy = span_copy(buffer_span(&joined));
    buffer_free(&joined);
    return copy;
}

span path_directory(const char *path)
{
    const char *slash = strrchr(path, '/');
    return span_between(path, slash ? slash + 1 : path);
}

static char *resolve_directory(const char *path)
{
    const span directory = path_directory(path);
    char *here = join(directory, ".", "");
    char real[PATH_MAX];
    const bool found = realpath(here, real) != NULL;
    free(here);
    return found ? join(span_of(real), real[1] ? "/" : "", path + directory.size) : NULL;
}

char *path_resolve(const char *path)
{
    char *current = resolve_directory(path);
    for (unsigned links = 0; current && links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t size = readlink(current, target, sizeof target - 1);
        if (size < 0)
            return current;
        target[size] = '\0';
        char *next = join(target[0] == '/' ? SPAN("") : path_directory(current), "", target);
        free(current);
        current = resolve_directory(next);
        free(next);
    }
    if (current)
        errno = ELOOP;
    free(current);
    return NULL;
}

file_identity file_identify(const char *path, int standard)
{
    struct stat status;
    const bool is_standard = path_is_standard(path);
    const bool exists = (is_standard ? fstat(standard, &status) : stat(path, &status)) == 0;
    if (exists && (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode)))
        return (file_identity){true, status.st_dev, status.st_ino, (uint64_t)status.st_size, NULL};
    if (is_standard)
        return (file_identity){true, .place = span_copy(span_of(standard ? ">" : "<"))};
    if (exists)
        return (file_identity){true, .place = NULL};
    char *place = path_resolve(path);
    return (file_identity){.place = place ? place : span_copy(span_of(path))};
}

bool file_is_same(const file_identity *a, const file_identity *b)
{
    if (a->place || b->place)
        return a->place && b->place && strcmp(a->place, b->place) == 0;
    return a->inode != 0 && a->inode == b->inode && a->device == b->device;
}

void file_identity_free(file_identity *self)
{
    free(self->place);
}
