#include "check/marker.h"

#include "core/bits.h"
#include "text/memory.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { READ_SIZE = 64 << 10, LONGEST_ANSWER = 1 << 20 };

typedef struct {
    location where;
    extent name, input; /* in case_text */
} waiting_case;

void marker_add_case(marker *self, location where, span name, span input)
{
    waiting_case *added = buffer_push(&self->cases, sizeof *added);
    const size_t start = self->case_text.size;
    buffer_add(&self->case_text, name);
    *added = (waiting_case){.where = where, .name = buffer_since(&self->case_text, start)};
    buffer_add(&self->case_text, input);
    added->input = buffer_since(&self->case_text, start + name.size);
}

static void note_difference(marker *self, location where, const waiting_case *of, span fault,
                            findings *found)
{
    const span name = buffer_part(&self->case_text, of->name);
    buffer text = {0};
    buffer_printf(&text, "case %s (%.*s): %.*s", grouped(self->case_count).text, (int)name.size,
                  name.data, (int)fault.size, fault.data);
    findings_add(found, where, buffer_span(&text));
    buffer_free(&text);
}

/* Answers from a file */

bool marker_open_answers(marker *self, const char *path, problem *why)
{
    if (source_open(&self->answers, path, source_name(path), why))
        return true;
    self->answers = (source){0};
    return false;
}

/* Passes over blank lines. False at the end, or if it sets `why`. */
static bool read_answer(marker *self, span *answer, problem *why)
{
    for (;;) {
        const span rest = span_from(buffer_span(&self->unread), self->at);
        const size_t size = span_first_line(rest).size;
        /* A CR may be followed by an LF in the next read. */
        if (!self->answers.at_end &&
            (size == rest.size || (size + 1 == rest.size && rest.data[size] == '\r'))) {
            if (size > LONGEST_ANSWER)
                return fail(why, (location){self->answers.name, self->answer_line + 1},
                            "an answer is longer than 1 MiB; print each on a line of its own");
            buffer_drop(&self->unread, self->at);
            self->at = 0;
            if (!source_read(&self->answers, &self->unread, READ_SIZE, why))
                return false;
            continue;
        }
        if (rest.size == 0)
            return false;
        self->at +=
            size + (size < rest.size) + span_starts_with(span_from(rest, size), SPAN("\r\n"));
        self->answer_line++;
        *answer = span_trim((span){rest.data, size});
        self->answer_count += answer->size > 0;
        if (answer->size > 0)
            return true;
    }
}

static void mark_answer(marker *self, const waiting_case *of, span right, findings *found,
                        problem *why)
{
    span answer;
    if (!read_answer(self, &answer, why) || span_equals(answer, right))
        return;
    self->differences++;
    if (findings_have_room(found))
        note_difference(self, (location){self->answers.name, self->answer_line}, of,
                        span_of(phrase_of("the answer is %s, but quadbatch gives %s",
                                          quoted(answer).text, quoted(right).text)
                                    .text),
                        found);
}

/* A wrong number of answers may explain all the other differences, so it is listed first, even if
 * the findings are full. */
bool marker_finish(marker *self, findings *found, problem *why)
{
    if (self->program.command)
        return true;
    for (span extra; read_answer(self, &extra, why);)
        continue;
    if (self->answer_count == self->case_count || problem_is_set(why))
        return !problem_is_set(why);
    const phrase text =
        phrase_of("too %s answers, %s for %s, so the others may be out of step; print one line for "
                  "each case, or use --run",
                  self->answer_count < self->case_count ? "few" : "many",
                  grouped(self->answer_count).text, counted(self->case_count, "case").text);
    buffer lines = {0};
    message_add_line(&lines, (location){self->answers.name, 0}, span_of(text.text));
    buffer_add(&lines, buffer_span(&found->lines));
    buffer_free(&found->lines);
    found->lines = lines;
    found->count++;
    self->differences++;
    return true;
}

/* Answers from a program */

static span text_of(const kept_text *kept)
{
    return (span){kept->data, kept->size};
}

static void describe_run(const marker *self, const program_result *run, span right, buffer *out)
{
    /* A shell reports its command's death by a signal as this plus the signal's number. */
    enum { EXIT_BY_SIGNAL = 128 };
    /* It reports with these that it could not start the command. */
    enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };
    const int status = WIFEXITED(run->status) ? WEXITSTATUS(run->status) : 0;
    const int signal_number =
        WIFSIGNALED(run->status) ? WTERMSIG(run->status) : status - EXIT_BY_SIGNAL;
    if (run->ending == PROGRAM_TOO_SLOW)
        buffer_printf(out, "it passed the time limit of %g s", self->program.time_limit);
    else if (run->ending == PROGRAM_FLOODED)
        buffer_add(out, SPAN("it printed over 1 MiB"));
    else if (status == 0 && signal_number > 0)
        buffer_printf(out, "it crashed (%s)", strsignal(signal_number));
    else if (signal_number > 0 && signal_number <= SIGSYS)
        buffer_printf(out, "it crashed (%s), with exit status %d", strsignal(signal_number),
                      status);
    else if (status != 0)
        buffer_printf(out, "it ended with exit status %d", status);
    else
        buffer_printf(out, "wrong answer: it printed %s, but quadbatch gives %s",
                      run->output.size > 0 ? quoted(text_of(&run->output)).text : "nothing",
                      quoted(right).text);
    if (run->last_error.size > 0)
        buffer_printf(out, "; standard error ends %s", quoted(text_of(&run->last_error)).text);
    if (status == EXIT_CANNOT_RUN || status == EXIT_NOT_FOUND)
        buffer_add(out, SPAN("; run a program in this folder as ./mine, a script as 'python3 "
                             "mine.py', and compile source code first"));
}

static void mark_run(marker *self, const waiting_case *of, const program_result *run, span right,
                     findings *found)
{
    if (run->ending == PROGRAM_ENDED && run->status == 0 &&
        span_equals(text_of(&run->output), right))
        return;
    buffer fault = {0};
    self->differences++;
    describe_run(self, run, right, &fault);
    note_difference(self, of->where, of, buffer_span(&fault), found);
    buffer_free(&fault);
}

/* The caller frees the results. */
static program_result *run_cases(const marker *self, const waiting_case *cases, size_t count,
                                 problem *why)
{
    program_result *runs = allocate(count, sizeof *runs);
    span *inputs = allocate(count, sizeof *inputs);
    for (size_t i = 0; i < count; i++)
        inputs[i] = buffer_part(&self->case_text, cases[i].input);
    program_run(&self->program, inputs, runs, count, why);
    free(inputs);
    return runs;
}

bool marker_compare(marker *self, span right_answers, findings *found, problem *why)
{
    const waiting_case *cases = (const void *)self->cases.data;
    const size_t count = span_count_line_ends(right_answers);
    if (count == 0)
        return true;
    program_result *runs = self->program.command ? run_cases(self, cases, count, why) : NULL;
    span right;
    for (size_t i = 0;
         i < count && !problem_is_set(why) && span_split(&right_answers, '\n', &right); i++) {
        self->case_count++;
        if (runs)
            mark_run(self, &cases[i], &runs[i], right, found);
        else
            mark_answer(self, &cases[i], right, found, why);
    }
    free(runs);
    buffer_drop(&self->cases, count * sizeof *cases);
    if (self->cases.size == 0)
        self->case_text.size = 0;
    return !problem_is_set(why);
}

void marker_free(marker *self)
{
    program_end_all();
    if (self->answers.name)
        source_close(&self->answers);
    buffer_free(&self->cases);
    buffer_free(&self->case_text);
    buffer_free(&self->unread);
}
