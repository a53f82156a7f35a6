#include "io/rights.h"

#include "text/buffer.h"

#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Linux keeps a file's ACL in this attribute. With one, the group bits of the mode are the ACL's
 * mask, so the mode alone would give the group all that any named user has. */
static const char acl_name[] = "system.posix_acl_access";

static bool copy_acl(int descriptor, const char *path)
{
    buffer acl = {0};
    const ssize_t size =
        getxattr(path, acl_name, buffer_reserve(&acl, XATTR_SIZE_MAX), XATTR_SIZE_MAX);
    const bool ok = size > 0 && fsetxattr(descriptor, acl_name, acl.data, (size_t)size, 0) == 0;
    buffer_free(&acl);
    return ok;
}

/* Only root may give a file away, and some file systems have no modes, so neither is an error. */
bool rights_copy(int descriptor, const char *path, const struct stat *old)
{
    const bool has_owner = fchown(descriptor, old->st_uid, old->st_gid) == 0;
    const bool has_group = has_owner || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    if (getxattr(path, acl_name, NULL, 0) <= 0)
        fremovexattr(descriptor, acl_name); /* which the directory's default may have given it */
    else if (!has_owner || !copy_acl(descriptor, path))
        return false;
    /* Another group gets only what everyone had. */
    const mode_t others_lack = ~old->st_mode & S_IRWXO;
    const mode_t withheld = has_group ? 0 : S_ISGID | others_lack << 3;
    fchmod(descriptor, old->st_mode & ALLPERMS & ~withheld);
    return true;
}
