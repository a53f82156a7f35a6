#include "io/descriptor.h"

#include <errno.h>
#include <poll.h>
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
