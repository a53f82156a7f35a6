/* A growable run of bytes. A zeroed buffer is empty and ready.
 *
 * BUFFER_SLACK bytes before the data and after the capacity may be read, and those after it
 * written, so that loops can work in whole words and vectors. Such text is called "padded".
 * A function that asks for padded text may read that far to either side of it, so it must be given
 * part of a buffer, and never a string literal or libyaml's own text. */
#ifndef TEXT_BUFFER_H
#define TEXT_BUFFER_H

#include "text/span.h"

#include <stdarg.h>
#include <stdint.h>

enum { BUFFER_SLACK = 128 };

typedef struct {
    char *data;
    size_t size, capacity;
} buffer;

/* A place in a buffer that stays right when the buffer moves. */
typedef struct {
    uint32_t start, size;
} extent;

/* Padded text with nothing in it. */
span padded_empty_span(void);

/* A number from 0 to 64, as two digits of padded text. */
span padded_two_digits(size_t number);

void buffer_grow(buffer *self, size_t extra);
void buffer_free(buffer *self);
void buffer_printf(buffer *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(buffer *self, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Appends ", " first, unless the buffer is empty. */
void buffer_add_listed(buffer *self, const char *item);

/* Removes bytes from the front. */
void buffer_drop(buffer *self, size_t count);

/* Returns the end, with room for `extra` bytes. */
static inline char *buffer_reserve(buffer *self, size_t extra)
{
    if (self->capacity - self->size <= extra)
        buffer_grow(self, extra);
    return self->data + self->size;
}

static inline void buffer_set_end(buffer *self, const char *end)
{
    self->size = (size_t)(end - self->data);
}

static inline void buffer_add(buffer *self, span text)
{
    char *end = buffer_reserve(self, text.size);
    if (text.size > 0)
        memcpy(end, text.data, text.size);
    self->size += text.size;
}

static inline void buffer_add_byte(buffer *self, char byte)
{
    *buffer_reserve(self, 1) = byte;
    self->size++;
}

/* A buffer also serves as an array of one type, read through a cast of its data. */
static inline void *buffer_push(buffer *self, size_t item_size)
{
    char *item = buffer_reserve(self, item_size);
    self->size += item_size;
    return item;
}

static inline span buffer_span(const buffer *self)
{
    return (span){self->data ? self->data : "", self->size};
}

static inline span buffer_part(const buffer *self, extent part)
{
    return (span){self->data + part.start, part.size};
}

/* What has been added since the buffer had this size. */
static inline extent buffer_since(const buffer *self, size_t start)
{
    return (extent){(uint32_t)start, (uint32_t)(self->size - start)};
}

/* The contents with a terminator, valid until the next change. */
static inline const char *buffer_string(buffer *self)
{
    *buffer_reserve(self, 1) = '\0';
    return self->data;
}

/* Copies padded text into a buffer's reserved room, in whole blocks. Returns the new end. */
static inline char *copy_padded(char *to, span text)
{
    enum { BLOCK = 32 };
    memcpy(to, text.data, BLOCK);
    for (size_t done = BLOCK; done < text.size; done += BLOCK)
        memcpy(to + done, text.data + done, BLOCK);
    return to + text.size;
}

#endif
