/* Which column of a table each key is read from. */
#ifndef TABLE_BINDING_H
#define TABLE_BINDING_H

#include "format/csv.h"
#include "job/job.h"
#include "output/observer.h"

typedef struct {
    const notation *from;
    key_set keys;
    uint32_t columns[KEY_COUNT];
} binding;

#define NO_COLUMN UINT32_MAX

/* A column by its exact name, its name in any case, or its position from 1. *is_repeated tells
 * whether the name fits another as well. */
uint32_t header_find(const csv_record *names, span name, bool *is_repeated);

/* A column by its position from 1 alone. */
uint32_t header_position(const csv_record *names, span text);

/* "'a', 'b', ..." */
phrase header_listing(const csv_record *names);

/* Whether these names hold the columns that the job needs. *matches counts those that look useful.
 */
bool binding_fits(const struct job *job, const csv_record *names, size_t *matches);

/* Binds the job's keys, or says why it cannot. Warnings go to `to`, which may be NULL. */
bool binding_by_header(binding *self, const struct job *job, const csv_record *names,
                       location where, const observer *to, problem *why);

/* For a table with no header. */
bool binding_by_position(binding *self, const struct job *job, problem *why);

/* How many columns it takes to hold them all. */
size_t binding_width(const binding *self);

/* How many different columns it reads. */
size_t binding_column_count(const binding *self);

#endif
