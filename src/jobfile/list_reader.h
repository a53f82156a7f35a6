/* Queries as a reader's rows. A row has a column for each key, under the key's own number. */
#ifndef JOBFILE_LIST_READER_H
#define JOBFILE_LIST_READER_H

#include "job/job.h"
#include "jobfile/query_list.h"

/* With no feed, it gives the one query that the job's own settings make. Close it with its reader.
 */
void list_open(table_source *self, const query_feed *feed, const struct job *job);

/* A block's rows, as the queries that they are. */
typedef struct {
    const query_list *list;
    size_t first;
    uint64_t numbered; /* the job's queries before the list's first */
    buffer row_text;
} query_block;

static inline const query_block *list_block(const record_block *rows)
{
    return rows->splitter;
}

#endif
