/* Finds the line of a CSV table that is its header. */
#ifndef TABLE_HEADER_SEARCH_H
#define TABLE_HEADER_SEARCH_H

#include "table/header/candidate.h"

typedef struct {
    /* The header, if `is_found`. Otherwise the line that is likeliest to have been meant as one, or
     * one of no width. */
    candidate best;
    bool is_found;
    uint64_t rival_line;       /* of a line that fits as well and is read differently, or 0 */
    uint64_t passed_over_line; /* of one that was passed over, and just may be the header, or 0 */
    uint64_t json_line;        /* the first that starts JSON records, or 0 */
    bool is_job_file;
    bool is_too_large; /* so that `broken` is certain */
    problem broken;    /* about the first line that no delimiter can read; the caller frees it */
} header_search;

/* Tries the stream's first `line_count` lines, HEADER_LINES at most. With LINE_WANTED the table can
 * do without a header, so lines are not waited for. */
header_search header_search_run(table_start *start, size_t line_count, urgency how);

#endif
