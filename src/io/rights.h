/* Who may read and write a file. */
#ifndef IO_RIGHTS_H
#define IO_RIGHTS_H

#include <stdbool.h>
#include <sys/stat.h>

/* Gives a new file, open and private, the owner, group, mode, ACL and extended attributes of the
 * old one at `path`, as far as this user may. It never lets in anyone whom the old file kept out.
 * False if the old file has an ACL that would not mean the same on the new one, or a user's
 * attribute that cannot be copied. The new file then stays private. */
bool rights_copy(int descriptor, const char *path, const struct stat *old);

#endif
