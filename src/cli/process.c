#include "cli/process.h"

#include "cli/console.h"
#include "core/bits.h"
#include "io/output.h"
#include "io/program.h"
#include "io/temporary.h"
#include "text/buffer.h"
#include "text/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Each line of /proc/self/cgroup is ID:CONTROLLERS:PATH. In version 2 of cgroups there is one line,
 * with no controllers; in version 1 the line that counts lists `cpu`. A quota on any directory from
 * PATH up binds the process. A container may see only the top one, which is then its own. */

/* Reads the first line. The text is empty if there is none. */
static void read_setting(buffer *directory, const char *name, char *text, int room)
{
    const size_t size = directory->size;
    buffer_printf(directory, "/%s", name);
    FILE *file = fopen(buffer_string(directory), "re");
    directory->size = size;
    if (!file || !fgets(text, room, file))
        *text = '\0';
    if (file)
        fclose(file);
}

/* Both versions give microseconds of CPU time for each period. No quota is "max", or -1. */
static uint64_t quota_in(buffer *directory, bool is_version_2)
{
    char text[64], *rest;
    read_setting(directory, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", text, sizeof text);
    const long long quota = strtoll(text, &rest, 10);
    if (quota <= 0)
        return UINT64_MAX;
    if (!is_version_2)
        read_setting(directory, "cpu.cfs_period_us", text, sizeof text);
    const long long period = strtoll(is_version_2 ? rest : text, NULL, 10);
    return period > 0 ? (uint64_t)((quota - 1) / period + 1) : UINT64_MAX;
}

static uint64_t least_quota_above(span path, bool is_version_2)
{
    buffer directory = {0};
    buffer_add(&directory, is_version_2 ? SPAN("/sys/fs/cgroup") : SPAN("/sys/fs/cgroup/cpu"));
    uint64_t least = quota_in(&directory, is_version_2);
    for (span name; span_split(&path, '/', &name);) {
        if (name.size == 0)
            continue;
        buffer_printf(&directory, "/%.*s", (int)name.size, name.data);
        least = smaller(least, quota_in(&directory, is_version_2));
    }
    buffer_free(&directory);
    return least;
}

static bool lists_cpu(span controllers)
{
    for (span name; span_split(&controllers, ',', &name);)
        if (span_is(name, "cpu"))
            return true;
    return false;
}

/* How many CPUs' worth of time the process's cgroups allow it, as `docker run --cpus` sets, rounded
 * up. UINT64_MAX if there is no quota. */
static uint64_t cpu_quota(void)
{
    uint64_t least = UINT64_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    if (!groups)
        return least;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        span rest = {line, strcspn(line, "\n")}, id, controllers;
        if (span_split(&rest, ':', &id) && span_split(&rest, ':', &controllers) &&
            (controllers.size == 0 || lists_cpu(controllers)))
            least = smaller(least, least_quota_above(rest, controllers.size == 0));
    }
    fclose(groups);
    return least;
}

/* A shell reports a death by a signal as this plus the signal's number. */
enum { EXIT_BY_SIGNAL = 128 };

static void clean_up(void)
{
    program_end_all();
    temporaries_remove_all();
    progress_show(NULL);
}

/* Dies by the same signal, so that the parent can tell what happened. */
static void end_by_signal(int number)
{
    clean_up();
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* Process 1, as in a container, cannot be killed that way. */
    _exit(EXIT_BY_SIGNAL + number);
}

static void end_without_memory(void)
{
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_ending))
        pause();
    clean_up();
    descriptor_write(STDERR_FILENO,
                     SPAN("quadbatch: out of memory; allow it more, use fewer "
                          "--threads, or count at a lesser depth or by fewer groups\n"));
    _exit(EXIT_NOT_DONE);
}

/* nohup and background jobs ignore signals on purpose, and a profiler has its own handler. But a
 * closed pipe always ends the run. */
static void clean_up_on(int number)
{
    struct sigaction action = {.sa_handler = end_by_signal}, before;
    sigfillset(&action.sa_mask);
    if (number == SIGPIPE ||
        (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL))
        sigaction(number, &action, NULL);
}

/* Every signal that ends a process, but for those of a crash. After one, the list of files to
 * remove could not be trusted. */
static void handle_signals(void)
{
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGPIPE, SIGTERM, SIGXCPU, SIGUSR1,
                                  SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        clean_up_on(endings[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        clean_up_on(number);
    /* The write then fails, and is reported like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

/* glibc gives each thread an arena, which reserves 64 MiB of address space however little it holds.
 * Under `ulimit -v`, the arenas get an eighth of the limit, and threads share them. */
static void fit_arenas_to_address_limit(void)
{
#ifdef M_ARENA_MAX
    enum { ARENA_SIZE = 64 << 20, MOST_ARENAS = 256 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1 + (int)smaller(limit.rlim_cur / 8 / ARENA_SIZE, MOST_ARENAS));
#endif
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
    fit_arenas_to_address_limit();
    memory_on_exhaustion(end_without_memory);
}

static unsigned allowed_cpu_count(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

unsigned process_cpu_count(void)
{
    return (unsigned)smaller(allowed_cpu_count(), cpu_quota());
}
