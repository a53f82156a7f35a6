/* Rows of a job's output on their way to a baseline, with what the rows themselves do not show. */
#ifndef CHECK_MADE_ROWS_H
#define CHECK_MADE_ROWS_H

#include "format/csv.h"

typedef struct {
    span records; /* whole CSV records */
    span sources; /* one for each record, from case_source_add; or none at all */
    uint64_t count;
} made_rows;

/* The query that a row answers. */
typedef struct {
    uint64_t digit_words; /* as match_result takes it */
    span description;     /* its id and inputs; empty if the row has them */
} case_source;

static inline void case_source_add(buffer *sources, case_source origin)
{
    const uint64_t head[] = {origin.digit_words, origin.description.size};
    buffer_add(sources, (span){(const char *)head, sizeof head});
    buffer_add(sources, origin.description);
}

/* Parses the first row, and moves past it. Returns its record, with its line end. */
span made_rows_take(made_rows *self, char delimiter, csv_record *fields, case_source *origin);

#endif
