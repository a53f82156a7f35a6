#include "table/header/preview.h"

#include <time.h>

enum { PATIENCE_MILLISECONDS = 250 };

static bool arrives_in_time(preview *self)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const int64_t now = (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
    if (self->deadline == 0)
        self->deadline = now + PATIENCE_MILLISECONDS;
    return source_is_ready(&self->stream->source,
                           now < self->deadline ? (int)(self->deadline - now) : 0);
}

static bool read_more(preview *self, urgency how)
{
    const size_t size = csv_stream_ahead(self->stream).size;
    return !problem_is_set(self->why) && (how == LINE_NEEDED || arrives_in_time(self)) &&
           csv_stream_fill(self->stream, size + 1, self->why) &&
           csv_stream_ahead(self->stream).size > size;
}

span preview_text(preview *self, size_t at)
{
    return span_from(csv_stream_ahead(self->stream), at);
}

span preview_line(preview *self, size_t *at, urgency how)
{
    size_t end = *at;
    do {
        const span text = preview_text(self, 0);
        if (*at > 0 && end == *at && span_starts_with(span_from(text, end - 1), SPAN("\r\n")))
            end = ++*at;
        for (; end < text.size; end++)
            if (is_line_end(text.data[end]))
                return (span){text.data + *at, end + 1 - *at};
    } while (read_more(self, how));
    /* A line that is too long is given as far as it goes, for its reader to refuse. */
    return how == LINE_NEEDED ? preview_text(self, *at) : SPAN("");
}

csv_status preview_record(preview *self, size_t at, char delimiter, urgency how)
{
    csv_status status;
    do
        status = csv_read(preview_text(self, at), delimiter, &self->record);
    while ((status == CSV_NO_LINE_END || status == CSV_OPEN_QUOTE) && read_more(self, how));
    return status;
}

bool preview_next_row(preview *self, size_t *at, char delimiter)
{
    while (preview_line(self, at, LINE_WANTED).size > 0 &&
           preview_record(self, *at, delimiter, LINE_WANTED) == CSV_OK) {
        *at += self->record.size + 1;
        if (!csv_is_blank(&self->record))
            return true;
    }
    return false;
}

uint64_t preview_take(preview *self, size_t at)
{
    const uint64_t lines = span_count_line_ends((span){preview_text(self, 0).data, at});
    csv_stream_take(self->stream, at);
    return lines;
}
