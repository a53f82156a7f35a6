#include "io/path.h"

#include "text/memory.h"
#include "text/problem.h"

#include <ctype.h>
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

/* The number that ends a path such as /dev/fd/3, or -1. */
static int number_after(const char *path, span prefix)
{
    if (!span_starts_with(span_of(path), prefix) || !isdigit((unsigned char)path[prefix.size]))
        return -1;
    char *end;
    const long number = strtol(path + prefix.size, &end, 10);
    return *end == '\0' && number <= INT_MAX ? (int)number : -1;
}

/* The names in /dev are matched as they are spelt, since /proc may not be there for them to lead
 * to. */
static int descriptor_named(const char *path)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int descriptor = 0; descriptor < (int)COUNT_OF(standard); descriptor++)
        if (strcmp(path, standard[descriptor]) == 0)
            return descriptor;
    const int number = number_after(path, SPAN("/dev/fd/"));
    char own[PATH_MAX];
    if (number >= 0 || !span_starts_with(span_of(path), SPAN("/proc/")) ||
        !realpath("/proc/self", own))
        return number;
    char *prefix = join(span_of(own), "/fd/", "");
    const int own_number = number_after(path, span_of(prefix));
    free(prefix);
    return own_number;
}

/* A descriptor is itself a link, to the file that it has open. It is not followed. */
char *path_resolve(const char *path)
{
    char *current = resolve_directory(path);
    for (unsigned links = 0; current && links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t size = readlink(current, target, sizeof target - 1);
        if (size < 0 || descriptor_named(current) >= 0)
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

int path_descriptor(const char *path)
{
    char *resolved = path_resolve(path);
    const int descriptor = descriptor_named(resolved ? resolved : path);
    free(resolved);
    return descriptor;
}

/* Names one of a file's hard links as "inode of its directory/name". The directory's path would not
 * do, since a mount can give it a second one. */
static char *name_hard_link(const char *path)
{
    char *resolved = path_resolve(path);
    if (!resolved)
        return NULL;
    const span directory = path_directory(resolved);
    char *here = join(directory, ".", "");
    struct stat status;
    char *name = NULL;
    if (descriptor_named(resolved) < 0 && stat(here, &status) == 0)
        name = join(span_of(phrase_of("%ju", (uintmax_t)status.st_ino).text), "/",
                    resolved + directory.size);
    free(here);
    free(resolved);
    return name;
}

uint64_t path_file_size(const char *path)
{
    struct stat status;
    const int result = path_is_standard(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status);
    return result == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

file_identity file_identify(const char *path, int standard)
{
    struct stat status;
    const bool is_standard = path_is_standard(path);
    const bool exists = (is_standard ? fstat(standard, &status) : stat(path, &status)) == 0;
    if (exists && (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode))) {
        const bool has_links = !is_standard && S_ISREG(status.st_mode) && status.st_nlink > 1;
        return (file_identity){true, status.st_dev, status.st_ino,
                               .hard_link = has_links ? name_hard_link(path) : NULL};
    }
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

int file_compare(const file_identity *a, const file_identity *b)
{
    if (a->place || b->place)
        return strcmp(a->place ? a->place : "", b->place ? b->place : "");
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode)
        return a->inode < b->inode ? -1 : 1;
    return a->hard_link && b->hard_link ? strcmp(a->hard_link, b->hard_link) : 0;
}

void file_identity_free(file_identity *self)
{
    free(self->hard_link);
    free(self->place);
}
