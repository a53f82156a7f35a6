/* Reads a list of queries from a job file, a chunk at a time. */
#ifndef JOBFILE_QUERY_READER_H
#define JOBFILE_QUERY_READER_H

#include "jobfile/fast/fast_items.h"
#include "jobfile/query_parser.h"

typedef struct {
    events *events;
    fast_items items;
    bool uses_fast_items;
    bool has_ended;
    bool is_in_block_list;
    query_parser parser;
} query_reader;

void query_reader_init(query_reader *self, events *from, const struct kernel *kernel,
                       bool uses_fast_items);
void query_reader_free(query_reader *self);

/* The current event starts the list. */
void query_reader_begin(query_reader *self);

/* Adds queries until the list is full or has_ended. */
bool query_reader_fill(query_reader *self, query_list *list, problem *why);

#endif
