/* Each run is watched by a supervisor: a fork of this process, which takes one input at a time from
 * a socket and sends back the result. Linux hands a supervisor the orphans below it, also those in
 * a new session, so after a run it can end all that the run started and nothing else.
 *
 * A supervisor blocks all signals, and stops when its socket closes. So it also cleans up if this
 * process is killed. */
#include "io/program.h"

#include "core/bits.h"
#include "io/clock.h"
#include "io/output.h"
#include "io/temporary.h"
#include "text/memory.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_OUTPUT = 1 << 20, READ_SIZE = 64 << 10 };

/* In a supervisor */

/* What it waits on. */
enum { WATCH_OUTPUT, WATCH_ERRORS, WATCH_CHILDREN, WATCH_SOCKET, WATCH_COUNT };

typedef struct {
    const program *program;
    struct pollfd watched[WATCH_COUNT];
    buffer printed[WATCH_ERRORS + 1];
} supervisor;

/* Returns an errno. The program gets a process group of its own, and the usual signals. */
static int spawn_shell(const char *command, const int descriptors[3], pid_t *child)
{
    char *const arguments[] = {(char *)"sh", (char *)"-c", (char *)command, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        if (posix_spawn_file_actions_adddup2(&actions, descriptors[i], i) != 0)
            memory_exhausted();
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);
    const int cause = posix_spawn(child, "/bin/sh", &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Returns an errno. A failure ends the supervisor, which closes whatever is left open. */
static int start(supervisor *self, span input, pid_t *child)
{
    int in[2], out[2], errors[2];
    if (pipe2(in, O_CLOEXEC) != 0 || pipe2(out, O_CLOEXEC) != 0 || pipe2(errors, O_CLOEXEC) != 0 ||
        !descriptor_write(in[1], input) || close(in[1]) != 0)
        return errno;
    const int given[] = {in[0], out[1], errors[1]};
    const int cause = spawn_shell(self->program->command, given, child);
    for (size_t i = 0; i < COUNT_OF(given); i++)
        close(given[i]);
    self->watched[WATCH_OUTPUT].fd = out[0];
    self->watched[WATCH_ERRORS].fd = errors[0];
    return cause;
}

static void stop_watching(struct pollfd *watched)
{
    if (watched->fd >= 0)
        close(watched->fd);
    watched->fd = -1;
}

/* Reads the outputs that poll found ready. False if the program has printed too much. */
static bool read_outputs(supervisor *self)
{
    for (size_t i = 0; i < COUNT_OF(self->printed); i++) {
        if (!self->watched[i].revents)
            continue;
        buffer *text = &self->printed[i];
        const ssize_t size = read(self->watched[i].fd, buffer_reserve(text, READ_SIZE), READ_SIZE);
        if (size > 0)
            text->size += (size_t)size;
        else
            stop_watching(&self->watched[i]);
    }
    return self->printed[WATCH_OUTPUT].size + self->printed[WATCH_ERRORS].size <= MOST_OUTPUT;
}

/* The child is left to be reaped later, so that its group's number cannot go to another. */
static bool has_ended(const supervisor *self, pid_t child)
{
    struct signalfd_siginfo notice;
    siginfo_t found = {0};
    return self->watched[WATCH_CHILDREN].revents &&
           read(self->watched[WATCH_CHILDREN].fd, &notice, sizeof notice) > 0 &&
           waitid(P_PID, (id_t)child, &found, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           found.si_pid != 0;
}

/* If the socket closes, nobody will read the result, and the run ends as a slow one does. */
static program_ending watch(supervisor *self, pid_t child)
{
    const double deadline = clock_seconds() + self->program->time_limit;
    for (;;) {
        const double left = deadline - clock_seconds();
        poll(self->watched, WATCH_COUNT, left > 0 ? (int)(left * 1000) + 1 : 0);
        if (!read_outputs(self))
            return PROGRAM_FLOODED;
        if (has_ended(self, child))
            return PROGRAM_ENDED;
        if (left <= 0 || self->watched[WATCH_SOCKET].revents)
            return PROGRAM_TOO_SLOW;
    }
}

/* The file starts "ID (NAME) STATE PARENT", and the name may hold anything. */
static pid_t parent_of(pid_t process)
{
    char text[128] = "";
    const int file = open(phrase_of("/proc/%d/stat", process).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const char *name_end = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    return name_end && strlen(name_end) > 3 ? (pid_t)strtol(name_end + 3, NULL, 10) : 0;
}

/* False if there is none that may be killed, as when it has become another user's. */
static bool kill_children(void)
{
    const pid_t own = getpid();
    bool any = false;
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        const pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0 && parent_of(process) == own) {
            kill(-process, SIGKILL);
            any |= kill(process, SIGKILL) == 0;
        }
    }
    closedir(processes);
    return any;
}

/* Each process that dies hands its children to this one, so it goes on until there are none. */
static void end_descendants(pid_t child, int *status)
{
    kill(-child, SIGKILL);
    waitpid(child, status, kill(child, SIGKILL) == 0 ? 0 : WNOHANG);
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;)
        if (reaped == 0 && (!kill_children() || waitpid(-1, NULL, 0) < 0))
            break;
}

static span trim_white(span text)
{
    while (text.size > 0 && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    while (text.size > 0 && isspace((unsigned char)text.data[0]))
        text = span_from(text, 1);
    return text;
}

static void keep_text(kept_text *kept, span text)
{
    kept->size = smaller(text.size, sizeof kept->data);
    memcpy(kept->data, text.data, kept->size);
}

static span last_line(span text)
{
    const char *line_end = memrchr(text.data, '\n', text.size);
    return line_end ? trim_white(span_between(line_end, text.data + text.size)) : text;
}

static void run_once(supervisor *self, span input, program_result *result)
{
    pid_t child = 0;
    result->status = start(self, input, &child);
    result->ending = PROGRAM_NOT_STARTED;
    if (child == 0 || result->status != 0)
        return;
    result->ending = watch(self, child);
    end_descendants(child, &result->status);
    while (result->ending == PROGRAM_ENDED && poll(self->watched, COUNT_OF(self->printed), 0) > 0)
        if (!read_outputs(self))
            result->ending = PROGRAM_FLOODED;
    keep_text(&result->output, trim_white(buffer_span(&self->printed[WATCH_OUTPUT])));
    keep_text(&result->last_error,
              last_line(trim_white(buffer_span(&self->printed[WATCH_ERRORS]))));
    for (size_t i = 0; i < COUNT_OF(self->printed); i++) {
        stop_watching(&self->watched[i]);
        self->printed[i].size = 0;
    }
}

/* In a session of its own, it outlives a signal to this process's group, and keeps the program from
 * the terminal. */
static _Noreturn void supervise(const program *of, int socket)
{
    supervisor self = {.program = of};
    sigset_t children;
    sigemptyset(&children);
    sigaddset(&children, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    memory_on_exhaustion(NULL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1UL);
    for (size_t i = 0; i < WATCH_COUNT; i++)
        self.watched[i].events = POLLIN;
    self.watched[WATCH_SOCKET].fd = socket;
    self.watched[WATCH_CHILDREN].fd = signalfd(-1, &children, SFD_CLOEXEC);
    char input[PROGRAM_MOST_INPUT];
    for (ssize_t size; self.watched[WATCH_CHILDREN].fd >= 0 &&
                       (size = recv(socket, input, sizeof input, 0)) > 0;) {
        program_result result = {0};
        run_once(&self, (span){input, (size_t)size}, &result);
        if (send(socket, &result, sizeof result, MSG_NOSIGNAL) < 0 ||
            result.ending == PROGRAM_NOT_STARTED)
            break;
    }
    _exit(0);
}

/* In this process */

/* They change only while signals are held, so a handler sees every supervisor. */
static pid_t supervisors[PROGRAM_MOST_AT_ONCE];
static struct pollfd sockets[PROGRAM_MOST_AT_ONCE];
static size_t supervisor_count;

static bool add_supervisor(const program *of)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const sigset_t before = signals_hold();
    const pid_t forked = fork();
    if (forked == 0) {
        close(ends[0]);
        while (supervisor_count > 0)
            close(sockets[--supervisor_count].fd);
        supervise(of, ends[1]);
    }
    close(ends[1]);
    if (forked > 0) {
        supervisors[supervisor_count] = forked;
        sockets[supervisor_count++] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    } else {
        close(ends[0]);
    }
    signals_release(&before);
    return forked > 0;
}

void program_end_all(void)
{
    const sigset_t before = signals_hold();
    for (size_t i = 0; i < supervisor_count; i++)
        close(sockets[i].fd);
    while (supervisor_count > 0)
        waitpid(supervisors[--supervisor_count], NULL, 0);
    signals_release(&before);
}

/* Returns an errno. Each supervisor gets the next input as soon as it is free. */
static int deal_inputs(const span *inputs, program_result *results, size_t count)
{
    program_result *awaited[PROGRAM_MOST_AT_ONCE] = {0};
    for (size_t sent = 0, done = 0; done < count;) {
        for (size_t i = 0; i < supervisor_count && sent < count; i++) {
            if (awaited[i])
                continue;
            if (send(sockets[i].fd, inputs[sent].data, inputs[sent].size, MSG_NOSIGNAL) < 0)
                return errno;
            awaited[i] = &results[sent++];
        }
        if (poll(sockets, supervisor_count, -1) < 0)
            continue;
        for (size_t i = 0; i < supervisor_count; i++) {
            if (!sockets[i].revents)
                continue;
            if (!awaited[i] || recv(sockets[i].fd, awaited[i], sizeof *results, 0) <= 0)
                return EPIPE;
            if (awaited[i]->ending == PROGRAM_NOT_STARTED)
                return awaited[i]->status;
            awaited[i] = NULL;
            done++;
        }
    }
    return 0;
}

bool program_run(const program *self, const span *inputs, program_result *results, size_t count,
                 problem *why)
{
    const size_t wanted = smaller(count, smaller(self->at_once, PROGRAM_MOST_AT_ONCE));
    while (supervisor_count < wanted && add_supervisor(self))
        continue;
    const int cause =
        supervisor_count == 0 && count > 0 ? errno : deal_inputs(inputs, results, count);
    return cause == 0 ||
           fail(why, NOWHERE,
                "cannot run %s: %s; check the limit on processes, or use fewer --threads",
                quoted(span_of(self->command)).text, strerror(cause));
}
