/* Reads a list of queries from a job file, a chunk at a time, whichever form it has. */
#ifndef JOBFILE_QUERY_READER_H
#define JOBFILE_QUERY_READER_H

#include "jobfile/fast/fast_items.h"
#include "jobfile/query_parser.h"

typedef enum { LIST_OF_ITEMS, LIST_OF_DOCUMENTS, LIST_OF_LINES } list_form;

/* It belongs to the worker that is filling a list. query_reader_scan uses only the relay and
 * `uses_fast_items`. */
typedef struct {
    events *events;
    bool uses_fast_items;
    chunk_relay relay;
    fast_items items;
    query_parser parser;

    list_form form;
    bool has_ended;
    bool is_at_document; /* the current event starts one that is yet to be read */
} query_reader;

void query_reader_init(query_reader *self, events *from, const struct kernel *kernel,
                       bool uses_fast_items);
void query_reader_free(query_reader *self);

/* The current event starts the list. */
void query_reader_begin_list(query_reader *self);

/* At the first document's node, or before the first line. When a stream has ended, the current
 * event starts the next document or is the end. */
void query_reader_begin_stream(query_reader *self, list_form form);

/* Adds queries until the list is full or has_ended. Not for lines. */
bool query_reader_fill(query_reader *self, query_list *list, problem *why);

/* A query_feed's `fill` and `scan`. */
bool query_reader_fill_or_lend(query_reader *self, query_list *list, problem *why);
uint64_t query_reader_scan(query_reader *self, query_list *list, uint64_t *numbered);

#endif
