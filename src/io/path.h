/* Paths, and telling whether two of them are one file. The caller frees any result. */
#ifndef IO_PATH_H
#define IO_PATH_H

#include "text/span.h"

#include <stdint.h>

/* "-" stands for standard input or output. */
static inline bool path_is_standard(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Such as /dev/stdin, or what a shell gives for <(...). */
static inline bool path_names_descriptor(const char *path)
{
    const span text = span_of(path);
    return span_starts_with(text, SPAN("/dev/fd/")) || span_starts_with(text, SPAN("/dev/std")) ||
           span_starts_with(text, SPAN("/proc/self/fd/"));
}

/* The part up to and including the last slash. */
span path_directory(const char *path);

/* The absolute path that a write would reach, through any symbolic links, whether or not a file is
 * there yet. NULL, with errno set, if its directory cannot be reached. */
char *path_resolve(const char *path);

/* The descriptor of this process that a path leads to, through any symbolic links, or -1. */
int path_descriptor(const char *path);

/* 0 unless it is a regular file. The path "-" is standard input. */
uint64_t path_file_size(const char *path);

/* What a path leads to, under any spelling or link. A device is not the same as anything, since
 * writing to one overwrites nothing. */
typedef struct {
    bool exists;
    uint64_t device, inode;
    char *place;     /* stands in for the inode of a file that is not there yet */
    char *hard_link; /* which of its names was given, if the file has several */
} file_identity;

/* The path "-" is the descriptor `standard`. */
file_identity file_identify(const char *path, int standard);

static inline bool file_is_device(const file_identity *self)
{
    return self->inode == 0 && !self->place;
}

/* True of two hard links to one file. */
bool file_is_same(const file_identity *a, const file_identity *b);

/* An order for all but devices. Hard links to one file are different and lie side by side, and an
 * identity that names no link is equal to each of them. */
int file_compare(const file_identity *a, const file_identity *b);

void file_identity_free(file_identity *self);

#endif
