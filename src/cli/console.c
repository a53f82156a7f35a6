#include "cli/console.h"

#include "cli/progress.h"
#include "io/descriptor.h"
#include "io/output.h"
#include "text/print.h"
#include "text/utf8.h"

#include <unistd.h>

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
    if (where.file) {
        utf8_add_printable(&line, span_of(where.file));
        if (where.line > 0)
            buffer_printf(&line, ":%s", index_phrase(where.line).text);
        buffer_add(&line, SPAN(": "));
    }
    utf8_add_printable(&line, text);
    buffer_add_byte(&line, '\n');
    progress_show(NULL);
    if (level == NOTICE_VERDICT)
        console_print(buffer_span(&line));
    else
        descriptor_write(STDERR_FILENO, buffer_span(&line));
    buffer_free(&line);
}

const observer *console_open(notice_level most)
{
    static const observer console = {show_notice, progress_show};
    most_shown = most;
    if (most > NOTICE_ERROR)
        progress_enable();
    return &console;
}

bool console_close(void)
{
    const bool ok = !problem_is_set(&print_failure);
    if (!ok)
        show_notice(NOTICE_ERROR, problem_location(&print_failure),
                    buffer_span(&print_failure.text));
    problem_free(&print_failure);
    return ok;
}
