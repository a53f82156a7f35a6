#include "cli/console.h"

#include "core/bits.h"
#include "io/clock.h"
#include "io/output.h"

#include <stdatomic.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_WIDTH = 80 };

static const double first_delay = 1, redraw_delay = 0.1;

static bool is_enabled;
static atomic_bool is_shown;
static double next_draw, job_start;
static uint64_t last_rows;

/* Starts the clock. Without this call, or without a terminal, nothing is ever shown. */
static void progress_enable(void)
{
    is_enabled = isatty(STDERR_FILENO);
    job_start = clock_seconds();
    next_draw = job_start + first_delay;
}

static phrase rate_of(double rows_a_second)
{
    return rows_a_second >= 1e6   ? phrase_of("%.1fM", rows_a_second / 1e6)
           : rows_a_second >= 1e3 ? phrase_of("%.1fk", rows_a_second / 1e3)
                                  : phrase_of("%.0f", rows_a_second);
}

/* The line's text, at most `width` columns, for a job that has run for `seconds`. */
static phrase progress_line(const run_progress *now, double seconds, size_t width)
{
    phrase line = phrase_of("%s  %s rows/s", counted(now->rows, "row").text,
                            rate_of((double)now->rows / seconds).text);
    if (now->bytes_done > 0 && now->bytes_done <= now->bytes_total) {
        const double done = (double)now->bytes_done / (double)now->bytes_total;
        const unsigned left = (unsigned)(seconds * (1 - done) / done + 0.5);
        char bar[BAR_WIDTH];
        for (size_t i = 0; i < BAR_WIDTH; i++)
            bar[i] = (double)i < done * BAR_WIDTH ? '#' : '-';
        line = phrase_of("%s  [%.*s] %u%%  %u:%02u left", line.text, BAR_WIDTH, bar,
                         (unsigned)(done * 100), left / 60, left % 60);
    }
    line.text[smaller(strlen(line.text), width)] = '\0';
    return line;
}

static void draw(span text)
{
    /* If the terminal has gone, the run goes on without it. */
    if (write(STDERR_FILENO, text.data, text.size) < 0)
        is_shown = false;
}

void progress_show(const run_progress *now)
{
    if (!now && atomic_exchange(&is_shown, false))
        draw(SPAN("\r\033[K"));
    if (!now || !is_enabled)
        return;
    const double time = clock_seconds();
    if (now->rows < last_rows)
        job_start = time - redraw_delay;
    last_rows = now->rows;
    /* A job in the background must not draw over the shell's prompt. */
    const pid_t foreground = time < next_draw ? 0 : tcgetpgrp(STDERR_FILENO);
    if (time < next_draw || (foreground > 0 && foreground != getpgrp()))
        return;
    next_draw = time + redraw_delay;
    struct winsize screen = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &screen);
    const size_t width = (screen.ws_col > 0 ? screen.ws_col : USUAL_WIDTH) - 1U;
    is_shown = true;
    draw(span_of(phrase_of("\r%s\033[K", progress_line(now, time - job_start, width).text).text));
}

static notice_level most_shown;
static problem print_failure;

void console_print(span text)
{
    output standard;
    if (output_open(&standard, "-", &print_failure))
        output_write(&standard, text, &print_failure);
}

static void show_notice(notice_level level, location where, span text)
{
    if (level != NOTICE_VERDICT && level > most_shown)
        return;
    buffer line = {0};
    if (level != NOTICE_VERDICT)
        buffer_add(&line, SPAN("quadbatch: "));
    message_add_line(&line, where, text);
    progress_show(NULL);
    if (level == NOTICE_VERDICT)
        console_print(buffer_span(&line));
    else
        descriptor_write(STDERR_FILENO, buffer_span(&line));
    buffer_free(&line);
}

static const observer console = {show_notice, progress_show};

const observer *console_open(notice_level most)
{
    most_shown = most;
    if (most > NOTICE_ERROR)
        progress_enable();
    return &console;
}

bool console_close(void)
{
    const bool ok = !observer_tell_problem(&console, &print_failure);
    problem_free(&print_failure);
    return ok;
}
