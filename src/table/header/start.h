/* What every part of the search for a CSV table's header works with. */
#ifndef TABLE_HEADER_START_H
#define TABLE_HEADER_START_H

#include "table/header/preview.h"
#include "table/header/probe.h"

/* In order of preference. */
#define USUAL_DELIMITERS ",;\t|"

/* How far down a header, or a first row, is looked for. */
enum { HEADER_LINES = 50 };

typedef struct {
    const struct job *job;
    preview lines;
    probe values;
    location where; /* of the stream's next line */
    /* The one that is given; or the usual ones, and then a space. */
    char delimiters[sizeof USUAL_DELIMITERS + 1];
} table_start;

/* Prose has spaces too, so a space is a delimiter only on evidence. */
static inline bool is_last_resort(const table_start *self, char delimiter)
{
    return delimiter == ' ' && self->delimiters[0] != ' ';
}

/* A column may be named with a bare mark, such as #, so there must be more to it. */
static inline bool is_comment(span first_field)
{
    const span text = span_trim(first_field);
    return text.size > 1 &&
           (text.data[0] == '#' || text.data[0] == '%' || span_starts_with(text, SPAN("//")) ||
            span_starts_with(text, SPAN("--")));
}

static inline bool starts_like_number(span text)
{
    text = span_trim(text);
    const size_t sign = text.size > 1 && (text.data[0] == '-' || text.data[0] == '+');
    return text.size > 0 && is_digit(text.data[sign]);
}

/* How many fields a row has, less the empty ones at its end. */
static inline size_t filled_width(const csv_record *row)
{
    size_t count = row->count;
    while (count > 0 && span_trim(csv_field(row, count - 1)).size == 0)
        count--;
    return count;
}

#endif
