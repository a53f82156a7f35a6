/* A line that may be the header: what it looks like, what the rows below it show, and how it ranks
 * beside another. */
#ifndef TABLE_HEADER_CANDIDATE_H
#define TABLE_HEADER_CANDIDATE_H

#include "table/header/start.h"

typedef struct {
    size_t at, next_row; /* places in the preview */
    uint64_t line;
    char delimiter;
    size_t width;

    name_match match; /* MATCH_NONE if it lacks a column that the job needs */
    binding bound;
    size_t key_names;   /* how many of its fields are names that mean something to the job */
    size_t bound_names; /* how many of those are read */
    bool is_last_resort;
    bool is_first; /* no line above it has the job's columns */
    bool is_comment;
    bool is_remark; /* a comment, a title, or a label with its text */
    bool has_number, starts_with_number;
    bool reads_a_value;  /* a field that would be read is no name */
    unsigned rows_above; /* of the two lines above, how many look like rows of its table */

    size_t rows_seen;
    bool has_good_row;
    bool has_likely_row; /* one with digits where a value should be */
    bool is_ragged;      /* the last row that was seen has another width */
    bool is_over_names;  /* the first row that was seen is all words */
} candidate;

/* Describes the preview's last record, which was read at `at`. `above` has the places of the
 * `above_count` lines that are above it, from the top. The record is lost. */
candidate candidate_make(table_start *start, size_t at, char delimiter, const size_t *above,
                         size_t above_count);

/* Judges it by the preview's last record, which is its next row. */
void candidate_see_row(candidate *self, table_start *start);

/* Whether it is a row of a table that starts higher up, and only happens to hold a key's name. */
bool candidate_is_row(const candidate *self);

bool candidate_may_be_header(const candidate *self);

/* Whether two lines name the columns differently. If not, they are a header and its repeat, or a
 * header and a bad row. */
bool candidates_conflict(const candidate *a, const candidate *b);

/* Above 0 if `a` is the better header, below 0 if `b` is, and 0 if nothing tells them apart. */
int candidate_compare(const candidate *a, const candidate *b);

#endif
