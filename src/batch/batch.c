#include "batch/batch.h"

#include "notation/row_area.h"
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
    batch_free(self->other_places);
    if (self->shape) {
        shape_free(&self->shape->paths);
        outline_free(&self->shape->edges);
        free(self->shape);
    }
    problem_free(&self->failure);
    free(self);
}

void batch_use_plan(batch *self, const struct plan *plan)
{
    self->plan = plan;
    self->constant_rows = 0;
    /* Only operations that give no cell say so, and the batch may have served one. */
    self->results.geometry = GEOMETRY_CELL;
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
    if (self->shape)
        self->shape->outlined_row = 0;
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

size_t find_state(const uint8_t *states, size_t count, size_t row, row_state least)
{
    /* Most batches have no such row. No state is above the union of the bits of them all. */
    uint8_t all_bits = 0;
    for (size_t i = 0; row == 0 && i < count; i++)
        all_bits |= states[i];
    if (row == 0 && all_bits < least)
        return count;
    for (; row < count; row += 8) {
        const uint64_t found =
            (load_word(states + row) + EACH_BYTE(0x80 - least)) & EACH_BYTE(0x80);
        if (found != 0)
            return smaller(row + lowest_bit(found) / 8, count);
    }
    return count;
}

/* A move off the grid writes -1 in each of its notation's columns. */
static bool is_off_grid_mark(const batch *self, size_t row)
{
    const notation *from = self->plan->from;
    key_set marked =
        self->plan->varying & (from->omits_depth ? notation_own_keys(from) : from->keys);
    if (from->is_degrees || !self->plan->op->reads->has_off_grid_mark || (marked & PLACE_KEYS) == 0)
        return false;
    for (key each; take_key(&marked, &each);) {
        const span text = span_trim(self->columns[each].fields[row]);
        if (!span_equals(text, SPAN("-1")) && !span_equals(text, SPAN("-1.0")))
            return false;
    }
    return true;
}

bool batch_mark_if_missing(batch *self, size_t row, key which)
{
    const struct plan *plan = self->plan;
    const bool missing =
        plan->origin == ORIGIN_TABLE && has_key(plan->varying, which) &&
        (is_missing_value(self->columns[which].fields[row]) || is_off_grid_mark(self, row));
    if (missing && row_is_good(self, row))
        self->states[row] = ROW_MISSING;
    return missing;
}
