/* What a job's columns are to its baseline: which of them name a row, and how each is compared. */
#ifndef OUTPUT_COMPARED_COLUMNS_H
#define OUTPUT_COMPARED_COLUMNS_H

#include "check/baseline.h"
#include "job/job.h"

#define NO_ID_COLUMN UINT32_MAX

/* Where a table has its keys. */
typedef struct {
    key_set bound;
    uint32_t columns[KEY_COUNT];
    uint32_t id_column; /* or NO_ID_COLUMN */
} table_keys;

/* Fills one for each of the layout's columns. Returns whether they show the whole of a row's case;
 * if they do not, a difference must be told its id and inputs in another way. */
bool compared_columns_describe(baseline_column *columns, const row_layout *layout, job_kind kind,
                               const table_keys *keys);

/* For match_result: which words of this plan's results may be quadrants or quadkeys. */
uint64_t plan_digit_words(const struct plan *plan);

/* Whether a report has its result, a column of it, or its status. */
bool report_shows_results(const row_layout *layout);

#endif
