#include "text/problem.h"

#include "core/bits.h"
#include "text/utf8.h"

#include <inttypes.h>
#include <stdio.h>

void problem_set(problem *self, location where, const char *format, ...)
{
    if (problem_is_set(self))
        return;
    problem_place(self, where);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&self->text, format, arguments);
    va_end(arguments);
}

bool problem_place(problem *self, location where)
{
    buffer_free(&self->file);
    if (where.file)
        buffer_printf(&self->file, "%s", where.file);
    self->line = where.line;
    return false;
}

void problem_copy(const problem *self, problem *to)
{
    if (problem_is_set(self))
        problem_set(to, problem_location(self), "%.*s", (int)self->text.size, self->text.data);
}

void problem_pass_on(problem *self, problem *to)
{
    problem_copy(self, to);
    problem_free(self);
}

location problem_location(const problem *self)
{
    return (location){self->file.data, self->line};
}

void problem_free(problem *self)
{
    buffer_free(&self->file);
    buffer_free(&self->text);
    self->line = 0;
}

void message_add_line(buffer *out, location where, span text)
{
    if (where.file) {
        utf8_add_printable(out, span_of(where.file));
        if (where.line > 0)
            buffer_printf(out, ":%" PRIu64, where.line);
        buffer_add(out, SPAN(": "));
    }
    utf8_add_printable(out, text);
    buffer_add_byte(out, '\n');
}

phrase phrase_of(const char *format, ...)
{
    phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

phrase quoted(span value)
{
    /* The deepest quadkey fits, with room to show what is wrong with it. */
    enum { LONGEST = 72 };
    span shown = value;
    if (shown.size > LONGEST) {
        shown.size = LONGEST;
        while (shown.size > LONGEST - 3 && (shown.data[shown.size] & 0xc0) == 0x80)
            shown.size--;
    }
    buffer safe = {0};
    utf8_add_printable(&safe, shown);
    const phrase result =
        phrase_of("'%s%s'", buffer_string(&safe), shown.size < value.size ? "..." : "");
    buffer_free(&safe);
    return result;
}

phrase grouped(uint64_t count)
{
    const phrase digits = phrase_of("%" PRIu64, count);
    phrase result;
    char *end = result.text;
    for (size_t left = strlen(digits.text), i = 0; left > 0; left--, i++) {
        if (i > 0 && left % 3 == 0)
            *end++ = ',';
        *end++ = digits.text[i];
    }
    *end = '\0';
    return result;
}

phrase counted(uint64_t count, const char *noun)
{
    return phrase_of("%s %s%s", grouped(count).text, noun, count == 1 ? "" : "s");
}

enum { LONGEST_NAME = 40 };

/* Insertions, deletions, changes and swaps of two neighbours, ignoring case. */
static size_t edit_distance(span a, span b)
{
    uint8_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            uint64_t best = i + j;
            if (i > 0 && j > 0) {
                const bool differ = to_lower(a.data[i - 1]) != to_lower(b.data[j - 1]);
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               (uint64_t)cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a.size][b.size];
}

size_t suggestion_distance(span typed, span offered)
{
    if (typed.size > LONGEST_NAME || offered.size > LONGEST_NAME)
        return SIZE_MAX;
    const size_t distance = edit_distance(typed, offered);
    const bool is_close = distance <= 1 + offered.size / 4 && distance < typed.size;
    const bool is_cut_short = typed.size >= 3 && span_starts_with(offered, typed);
    return is_close || is_cut_short ? distance : SIZE_MAX;
}

void suggestion_offer(suggestion *self, const char *name)
{
    const size_t distance = suggestion_distance(self->typed, span_of(name));
    if (distance < (self->best ? self->distance : SIZE_MAX)) {
        self->best = name;
        self->distance = distance;
    }
}

phrase suggestion_advice(const suggestion *self, const char *fallback)
{
    return self->best ? phrase_of("did you mean '%s'?", self->best) : phrase_of("%s", fallback);
}
