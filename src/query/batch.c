#include "query/batch.h"

#include "text/memory.h"
#include "text/word.h"

#include <stdlib.h>

batch *batch_new(const struct kernel *kernel)
{
    batch *self = allocate(1, sizeof *self);
    self->kernel = kernel;
    return self;
}

static void end_cursor(batch *self)
{
    if (self->cursor_owner && self->cursor_owner->end)
        self->cursor_owner->end(self->cursor);
    free(self->cursor);
}

void batch_free(batch *self)
{
    if (!self)
        return;
    buffer_free(&self->message_text);
    buffer_free(&self->results.text);
    end_cursor(self);
    free(self);
}

void batch_use_plan(batch *self, const struct plan *plan)
{
    self->plan = plan;
    self->constant_rows = 0;
    if (self->cursor_owner == plan->op)
        return;
    end_cursor(self);
    self->cursor = allocate(1, larger(plan->op->cursor_size, 1));
    self->cursor_owner = plan->op;
}

void batch_clear(batch *self)
{
    self->count = 0;
    self->message_text.size = 0;
    memset(self->states, ROW_OK, sizeof self->states);
}

bool batch_refuse(batch *self, size_t row, key blamed)
{
    if (!row_is_good(self, row))
        return false;
    self->states[row] = ROW_ERROR;
    self->blamed[row] = (uint8_t)blamed;
    return self->explains;
}

void batch_explain(batch *self, size_t row, const char *format, ...)
{
    const size_t start = self->message_text.size;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&self->message_text, format, arguments);
    va_end(arguments);
    self->messages[row] = buffer_since(&self->message_text, start);
}

size_t batch_find_state(const batch *self, size_t row, row_state least)
{
    for (; row < self->count; row += 8) {
        const uint64_t found =
            (load_word(self->states + row) + EACH_BYTE(0x80 - least)) & EACH_BYTE(0x80);
        if (found != 0)
            return smaller(row + lowest_bit(found) / 8, self->count);
    }
    return self->count;
}
