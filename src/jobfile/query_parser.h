/* Makes one query out of libyaml's events. What is wrong with the query itself becomes its fault,
 * and so a row error; only what is wrong with the text is a failure. */
#ifndef JOBFILE_QUERY_PARSER_H
#define JOBFILE_QUERY_PARSER_H

#include "jobfile/query_list.h"
#include "jobfile/yaml/events.h"

/* Whether a query's key is absent though it is named, as pandas and jq write such keys. */
static inline bool is_empty_value(key which, span text, bool is_plain)
{
    if (!is_plain)
        return text.size == 0 && which != KEY_EXPECT;
    if (text.size > 4 || (text.size > 0 && is_digit(text.data[0])))
        return false;
    return is_null_word(text) || span_is(text, ".nan") || span_equals(text, SPAN("NaN")) ||
           span_equals(text, SPAN("nan"));
}

/* A zeroed one is ready. */
typedef struct {
    events *events;
    buffer pairs, text;
    problem fault; /* of the pair that is being read */
    uint64_t own_mapping;
    bool has_empty_value;
    bool has_bad_key;
    bool follows_free_text;         /* the last pair was ignored, in braces and without quotes */
    uint64_t owners[KEY_COUNT + 1]; /* for claim_name */
    size_t places[KEY_COUNT + 1];   /* of each key among the pairs */
} query_parser;

/* Adds the query that the current event starts. */
bool query_parser_read(query_parser *self, events *from, query_list *list, problem *why);

void query_parser_free(query_parser *self);

/* What tells a query from a job. Both are mappings, and a job may have a query's keys. */
typedef struct {
    key_set query_keys;
    bool is_surely_job;    /* it has queries, jobs or input, or is too large for a query */
    bool has_job_setting;  /* or what may be a misspelt `queries`: an unknown list or mapping */
    phrase unrelated_name; /* the first that is unlike any key of a query, quoted; or empty */
} mapping_facts;

/* Reads ahead in the document's mapping that the current event starts, and then rewinds. It stops
 * as soon as the mapping is surely a job. On failure, `found` has what came before the fault. */
bool document_look_ahead(events *from, mapping_facts *found, problem *why);

#endif
