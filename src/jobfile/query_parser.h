/* Makes one query out of libyaml's events. What is wrong with the query itself becomes its fault,
 * and so a row error; only what is wrong with the text is a failure. */
#ifndef JOBFILE_QUERY_PARSER_H
#define JOBFILE_QUERY_PARSER_H

#include "jobfile/yaml/events.h"
#include "list/query_list.h"

/* A zeroed one is ready. */
typedef struct {
    events *events;
    buffer pairs, text;
    problem fault; /* of the pair that is being read */
    bool has_bad_key;
    bool follows_free_text; /* the last value was an ignored key's, in braces and without quotes */
    uint64_t owners[KEY_COUNT]; /* for claim_key */
    size_t places[KEY_COUNT];   /* of each key among the pairs */
} query_parser;

/* Adds the query that the current event starts. */
bool query_parser_read(query_parser *self, events *from, query_list *list, problem *why);

void query_parser_free(query_parser *self);

#endif
