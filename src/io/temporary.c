#include "io/temporary.h"

#include "text/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static temporary *listed;

/* No handler may see a file that is not listed, or a list that is half changed. */
static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

temporary *temporary_create(span directory, int *descriptor)
{
    static const char name[] = "/.quadbatch-XXXXXX";
    temporary *self = allocate(1, sizeof *self + directory.size + sizeof name);
    memcpy(self->path, directory.data, directory.size);
    memcpy(self->path + directory.size, name, sizeof name);

    const sigset_t before = block_signals();
    *descriptor = mkstemp(self->path);
    const int cause = errno;
    if (*descriptor >= 0) {
        self->next = listed;
        listed = self;
    } else {
        free(self);
        self = NULL;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return self;
}

bool temporary_release(temporary *self, const char *new_path)
{
    const sigset_t before = block_signals();
    const bool renamed = new_path && rename(self->path, new_path) == 0;
    const int cause = errno;
    if (!renamed)
        unlink(self->path);
    temporary **link = &listed;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    free(self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return renamed;
}

void temporaries_remove_all(void)
{
    for (const temporary *each = listed; each; each = each->next)
        unlink(each->path);
}
