/* Cuts a source into records, or into chunks of whole records for workers to split. */
#ifndef FORMAT_CSV_STREAM_H
#define FORMAT_CSV_STREAM_H

#include "format/csv/csv.h"
#include "io/source.h"

typedef struct {
    source source;
    buffer pending;
    size_t taken;         /* how much of pending has been given out */
    bool after_return;    /* what was given out ended in CR, so an LF that follows belongs to it */
    bool may_have_quotes; /* the last chunk */
} csv_stream;

bool csv_stream_open(csv_stream *self, const char *path, const char *name, problem *why);
void csv_stream_close(csv_stream *self);

/* What has been read and not taken. */
span csv_stream_ahead(csv_stream *self);

/* Reads until at least this much is ahead, or the source ends. */
bool csv_stream_fill(csv_stream *self, size_t size, problem *why);

/* Parses the record that is `skip` bytes ahead, reading until it is whole, the source ends or it is
 * too long. The last record is given a line end if it has none. */
bool csv_stream_peek(csv_stream *self, size_t skip, char delimiter, csv_record *record,
                     csv_status *status, problem *why);

void csv_stream_take(csv_stream *self, size_t size);

/* As a delimiter: each line is a record, whatever quotes it has. */
enum { NO_DELIMITER = '\0' };

/* Fills a chunk with whole records, or leaves it empty at the end. A chunk that does not end with a
 * whole record holds one that is broken or too long. With hold_blanks, blank lines at the end of a
 * chunk wait until more data follows, or else go in the last chunk. */
bool csv_stream_next_chunk(csv_stream *self, char delimiter, bool hold_blanks, buffer *chunk,
                           problem *why);

/* The size of the text without the blank fields and lines at its end. */
size_t csv_size_before_blanks(span text, char delimiter);

#endif
