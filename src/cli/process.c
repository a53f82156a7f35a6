#include "cli/process.h"

#include "cli/progress.h"
#include "io/temporary.h"
#include "text/memory.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* Dies by the same signal, so that the parent can tell what happened. */
static void end_by_signal(int number)
{
    temporaries_remove_all();
    progress_show(NULL);
    signal(number, SIG_DFL);
    raise(number);
}

static void end_without_memory(void)
{
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    temporaries_remove_all();
    progress_show(NULL);
    fputs("quadbatch: out of memory; allow it more, use fewer --threads, or count at a lesser "
          "depth\n",
          stderr);
    _exit(EXIT_NOT_DONE);
}

static void handle_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};
    struct sigaction action = {.sa_handler = end_by_signal}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        /* nohup and background jobs ignore signals on purpose. A closed pipe always ends the run.
         */
        sigaction(endings[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || endings[i] == SIGPIPE)
            sigaction(endings[i], &action, NULL);
    }
    /* The write then fails, and is reported like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

/* Otherwise the next file to be opened would take the number, and messages could land in it. They
 * are opened the wrong way round, so that using one still fails. */
static void occupy_closed_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 &&
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY) != descriptor)
            _exit(EXIT_NOT_DONE);
}

void process_prepare(void)
{
    occupy_closed_descriptors();
    handle_signals();
    memory_on_exhaustion(end_without_memory);
}

unsigned process_cpu_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}
