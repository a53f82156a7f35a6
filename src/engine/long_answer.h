/* Writing the many results of one row. */
#ifndef ENGINE_LONG_ANSWER_H
#define ENGINE_LONG_ANSWER_H

#include "output/row_emitter.h"

/* A copy of what the row passes on to its results. Its fields are decoded once, and not for each
 * result. And unlike a reader's own block, any number of threads may read it at once.
 *
 * A zeroed one is ready, and keeps its memory. Once it is set, it must not move. */
typedef struct {
    record_block records; /* for a row_block, whose source is then 0; only writers may read it */
    buffer text, kept, late, csv;
    span echo;
} held_row;

void held_row_set(held_row *self, record_block *from, size_t row, const row_layout *layout);
void held_row_free(held_row *self);

/* Writes the rest of a cursor's results on several threads, in blocks like `pattern`. False if the
 * job does not allow that, and then it has done nothing. */
bool long_answer_write_rest(row_emitter *emitter, batch *rows, const row_block *pattern,
                            size_t source_size);

#endif
