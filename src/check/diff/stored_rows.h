/* Reads a baseline's rows, and looks ahead among them. */
#ifndef CHECK_DIFF_STORED_ROWS_H
#define CHECK_DIFF_STORED_ROWS_H

#include "format/csv_stream.h"

typedef struct {
    csv_stream stream;
    char delimiter;
    bool skips_empty_lines; /* an editor may add them, and they are rows only in a single column */
    csv_record fields;      /* of the row that was last looked at */
    uint64_t line;          /* of what is next in the stream */
    uint64_t taken;         /* rows */
} stored_rows;

typedef enum { STORED_ROW, STORED_END, STORED_BROKEN } stored_status;

bool stored_rows_open(stored_rows *self, const char *path, const char *name, char delimiter,
                      problem *why);

/* A job that writes tabs may have a baseline with commas, as when it is checked with another
 * output. Its first line tells, if the job has several columns. */
bool stored_rows_allow_commas(stored_rows *self, size_t column_count, problem *why);

/* Parses the row that is *ahead bytes on, and adds its size to that. A row that is not CSV is only
 * a problem once it is the next one; a file that cannot be read always is. */
stored_status stored_rows_look(stored_rows *self, size_t *ahead, problem *why);

/* Moves past rows that have been looked at. */
void stored_rows_take(stored_rows *self, size_t size, uint64_t count);

void stored_rows_close(stored_rows *self);

#endif
