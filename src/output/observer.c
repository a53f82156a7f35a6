#include "output/observer.h"

void observer_tell(const observer *self, notice_level level, location where, const char *format,
                   ...)
{
    buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    self->notice(level, where, buffer_span(&text));
    buffer_free(&text);
}

bool observer_tell_problem(const observer *self, const problem *why)
{
    if (problem_is_set(why))
        self->notice(NOTICE_ERROR, problem_location(why), buffer_span(&why->text));
    return problem_is_set(why);
}
