/* For the readers whose records are lines. A chunk ends with a line end, unless its line is too
 * long. */
#ifndef FORMAT_LINES_TEXT_LINES_H
#define FORMAT_LINES_TEXT_LINES_H

#include "format/reader.h"

/* Finds the line that starts the text, which has a terminator, or sets the block's failure. */
static inline bool take_line(record_block *rows, span text, span *line)
{
    *line = (span){text.data, strcspn(text.data, "\r\n")};
    while (line->size < text.size && text.data[line->size] == '\0')
        line->size += 1 + strcspn(text.data + line->size + 1, "\r\n");
    return line->size < text.size ||
           fail(&rows->failure, ((location){NULL, rows->lines}),
                "the line is longer than 16 MiB; check that the file has a row on each line");
}

static inline const char *after_line_end(const char *end)
{
    return end + 1 + (end[0] == '\r' && end[1] == '\n');
}

#endif
