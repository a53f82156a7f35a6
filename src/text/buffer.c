#include "text/buffer.h"

#include "text/memory.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_grow(buffer *self, size_t extra)
{
    const size_t needed = self->size + extra + 1;
    const size_t roomy = self->capacity + self->capacity / 2 + 64;
    const size_t capacity = needed > roomy ? needed : roomy;
    char *block = reallocate(self->data ? self->data - BUFFER_SLACK : NULL,
                             BUFFER_SLACK + capacity + BUFFER_SLACK, 1);
    memset(block, 0, BUFFER_SLACK);
    self->data = block + BUFFER_SLACK;
    self->capacity = capacity;
}

void buffer_free(buffer *self)
{
    if (self->data)
        free(self->data - BUFFER_SLACK);
    *self = (buffer){0};
}

void buffer_vprintf(buffer *self, const char *format, va_list arguments)
{
    for (size_t room = 256;;) {
        va_list copy;
        va_copy(copy, arguments);
        const int length = vsnprintf(buffer_reserve(self, room), room + 1, format, copy);
        va_end(copy);
        if (length < 0)
            memory_exhausted();
        if ((size_t)length <= room) {
            self->size += (size_t)length;
            return;
        }
        room = (size_t)length;
    }
}

void buffer_printf(buffer *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(self, format, arguments);
    va_end(arguments);
}

void buffer_add_listed(buffer *self, const char *item)
{
    buffer_printf(self, "%s%s", self->size > 0 ? ", " : "", item);
}

void buffer_drop(buffer *self, size_t count)
{
    if (count > 0)
        memmove(self->data, self->data + count, self->size - count);
    self->size -= count;
}

span padded_empty_span(void)
{
    static const char nothing[2 * BUFFER_SLACK];
    return (span){nothing + BUFFER_SLACK, 0};
}

span padded_two_digits(size_t number)
{
    static const struct {
        char before[BUFFER_SLACK], digits[130 + BUFFER_SLACK];
    } all = {.digits = "000102030405060708091011121314151617181920212223242526272829303132"
                       "3334353637383940414243444546474849505152535455565758596061626364"};
    return (span){(const char *)&all + sizeof all.before + 2 * number, 2};
}
