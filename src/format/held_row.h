/* A copy of what one row of a table passes on to its results, for a row that has many.
 *
 * Its fields are decoded once, and not for each result. And unlike a reader's own block, which
 * keeps working room, any number of threads may read it at once. */
#ifndef FORMAT_HELD_ROW_H
#define FORMAT_HELD_ROW_H

#include "format/row_block.h"

/* A zeroed one is ready, and keeps its memory. Once it is set, it must not move. */
typedef struct {
    record_block records; /* for a row_block, whose source is then 0; only writers may read it */
    table_source source;
    buffer text, kept, late, csv;
    span echo;
    const struct reader *first_reader;
} held_row;

void held_row_set(held_row *self, record_block *from, size_t row, const row_layout *layout);
void held_row_free(held_row *self);

/* The one that read the rows from their table, whether or not they are held. */
const struct reader *records_first_reader(const record_block *rows);

#endif
