#include "io/rights.h"

#include "text/buffer.h"

#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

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

/* These vouch for the old contents, so writing to the file would end them too. */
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

/* Only root may give a file away, and some file systems have no modes, so neither is an error. */
bool rights_copy(int descriptor, const char *path, const struct stat *old)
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
