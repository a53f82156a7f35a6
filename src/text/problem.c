#include "text/problem.h"

#include "text/utf8.h"

#include <inttypes.h>
#include <stdio.h>

void problem_set(problem *self, location where, const char *format, ...)
{
    if (problem_is_set(self))
        return;
    if (where.file)
        buffer_printf(&self->file, "%s", where.file);
    self->line = where.line;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&self->text, format, arguments);
    va_end(arguments);
}

void problem_pass_on(problem *self, problem *to)
{
    if (problem_is_set(self))
        problem_set(to, problem_location(self), "%s", buffer_string(&self->text));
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
    /* The deepest key fits, with room to show what is wrong with it. */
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
