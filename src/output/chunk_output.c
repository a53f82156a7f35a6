#include "output/chunk_output.h"

void row_counts_add(row_counts *self, const row_counts *more)
{
    for (size_t state = 0; state < ROW_STATES; state++)
        self->states[state] += more->states[state];
    self->read += more->read;
    self->titles += more->titles;
    self->blank += more->blank;
    self->written += more->written;
    self->expected += more->expected;
    quadkey_summary_join(&self->quadkeys, &more->quadkeys);
    self->has_decimal_comma |= more->has_decimal_comma;
    self->has_grouped_whole |= more->has_grouped_whole;
    self->wrote_root |= more->wrote_root;
}

void chunk_output_clear(chunk_output *self)
{
    self->output.size = self->compared.size = self->packed.size = 0;
    self->notes.size = self->note_text.size = self->marks.size = 0;
    self->sources.size = 0;
    self->counts = (row_counts){0};
    self->lines = self->bytes_read = 0;
    problem_free(&self->failure);
}

void chunk_output_free(chunk_output *self)
{
    buffer_free(&self->output);
    buffer_free(&self->compared);
    buffer_free(&self->packed);
    buffer_free(&self->sources);
    buffer_free(&self->notes);
    buffer_free(&self->note_text);
    buffer_free(&self->marks);
    problem_free(&self->failure);
}
