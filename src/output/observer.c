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
