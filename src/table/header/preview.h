/* Looks at the first lines of a CSV stream, and takes nothing from it. A place in it is an offset
 * from its start.
 *
 * A line is either needed, and then it is waited for, or only wanted as evidence. A pipe's writer
 * may be waiting for an answer to the rows that it has sent, so evidence is waited for only
 * briefly, and only once. */
#ifndef TABLE_HEADER_PREVIEW_H
#define TABLE_HEADER_PREVIEW_H

#include "format/csv_stream.h"

/* How many rows are evidence enough. */
enum { PREVIEW_ROWS = 20 };

typedef enum { LINE_WANTED, LINE_NEEDED } urgency;

/* Set `stream` and `why`, and zero the rest. After a failure to read, the stream seems to end. */
typedef struct {
    csv_stream *stream;
    problem *why;
    csv_record record; /* the last one that was read */
    int64_t deadline;  /* in milliseconds; 0 before the first wait */
} preview;

/* The line at *at with its end, whatever quotes it has; or nothing, if no more can be had. It moves
 * *at past the second half of a CRLF. The text lasts until the next call. */
span preview_line(preview *self, size_t *at, urgency how);

/* Reads the record that starts a line. */
csv_status preview_record(preview *self, size_t at, char delimiter, urgency how);

/* Reads the next record that is not blank, if it is wanted and whole, and moves *at past it. */
bool preview_next_row(preview *self, size_t *at, char delimiter);

/* What has been read, from a place on. */
span preview_text(preview *self, size_t at);

/* Takes the lines before a place from the stream, so that places start there. Returns how many. */
uint64_t preview_take(preview *self, size_t at);

#endif
