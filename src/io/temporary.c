#include "io/temporary.h"

#include "text/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

enum { RANDOM_LETTERS = 6, MOST_TRIES = 100 };

/* It changes only while signals are held, so a handler sees every file, in a list that is whole. */
static temporary *listed;

sigset_t signals_hold(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

void signals_release(const sigset_t *before)
{
    const int cause = errno;
    pthread_sigmask(SIG_SETMASK, before, NULL);
    errno = cause;
}

/* mkstemp takes no mode, and a later chmod cannot give what a default ACL would have. */
static int create_with_random_end(char *path, mode_t mode)
{
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    char *end = path + strlen(path) - RANDOM_LETTERS;
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        uint8_t random[RANDOM_LETTERS];
        if (getentropy(random, sizeof random) != 0)
            break;
        for (size_t i = 0; i < RANDOM_LETTERS; i++)
            end[i] = letters[random[i] % (sizeof letters - 1)];
        const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
    return -1;
}

temporary *temporary_create(span directory, mode_t mode, int *descriptor)
{
    static const char name[] = "/.quadbatch-XXXXXX";
    temporary *self = allocate(1, sizeof *self + directory.size + sizeof name);
    const bool has_slash = directory.size > 0 && directory.data[directory.size - 1] == '/';
    memcpy(self->path, directory.data, directory.size);
    memcpy(self->path + directory.size - has_slash, name, sizeof name);

    const sigset_t before = signals_hold();
    *descriptor = create_with_random_end(self->path, mode);
    if (*descriptor >= 0) {
        self->next = listed;
        if (listed)
            listed->previous = self;
        listed = self;
    } else {
        const int cause = errno;
        free(self);
        self = NULL;
        errno = cause;
    }
    signals_release(&before);
    return self;
}

void temporary_forget(temporary *self)
{
    const sigset_t before = signals_hold();
    *(self->previous ? &self->previous->next : &listed) = self->next;
    if (self->next)
        self->next->previous = self->previous;
    signals_release(&before);
    free(self);
}

void temporary_remove(temporary *self)
{
    unlink(self->path);
    temporary_forget(self);
}

void temporaries_remove_all(void)
{
    for (const temporary *each = listed; each; each = each->next)
        unlink(each->path);
}
