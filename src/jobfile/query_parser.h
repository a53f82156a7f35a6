/* Makes one query out of libyaml's events. What is wrong with the query itself becomes its fault,
 * and so a row error; only what is wrong with the text is a failure. */
#ifndef JOBFILE_QUERY_PARSER_H
#define JOBFILE_QUERY_PARSER_H

#include "jobfile/yaml/events.h"
#include "list/query_list.h"
#include "query/key.h"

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

/* Tells a document that is one query from one that is a job. Both are mappings, and a job may have
 * a query's keys, so it takes a look at the keys before they are read. */

typedef struct {
    key_set query_keys;
    bool has_work;        /* queries, jobs or input; or more data than any query has */
    bool has_job_setting; /* or an unknown key with a list or a mapping, like a misspelt queries */
    phrase foreign_key;   /* the first that is not even like a query's key, quoted; or empty */
} mapping_keys;

/* The current event starts a document's mapping, and does so again afterwards. It looks no further
 * than a key that gives a job its work. On failure, `found` has what came before the fault. */
bool document_look_ahead(events *from, mapping_keys *found, problem *why);

#endif
