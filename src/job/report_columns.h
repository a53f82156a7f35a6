/* The columns that a report's `keep` may name. */
#ifndef JOB_REPORT_COLUMNS_H
#define JOB_REPORT_COLUMNS_H

#include "format/schema.h"
#include "job/settings.h"

typedef enum {
    REPORT_ID,
    REPORT_OP,
    REPORT_INPUT,
    REPORT_RESULT,
    REPORT_STATUS,
    REPORT_MESSAGE,
    USUAL_REPORT_COLUMNS,
    REPORT_KEY,           /* a key's value for the query */
    REPORT_RESULT_COLUMN, /* result.NAME */
    REPORT_NOTE,          /* the query's description, or an x- key */
} report_column_kind;

typedef struct {
    report_column_kind kind;
    key key;
    span name; /* of a result's column or a note */
} report_column;

/* Adds the names that `keep` lists, or else the usual ones, to a schema, and a report_column for
 * each to an array. */
bool report_columns_read(const setting *keep, schema *names, buffer *columns, problem *why);

#endif
