/* Reads a mapping of a job's settings, a pair at a time. */
#ifndef JOBFILE_SETTING_READER_H
#define JOBFILE_SETTING_READER_H

#include "job/settings.h"
#include "jobfile/yaml/events.h"

/* The names that give a file its structure, numbered after the settings. */
enum { PART_QUERIES = SETTING_COUNT + 1, PART_JOBS, PART_VERSION, PART_COUNT };

typedef struct {
    /* Of the current pair */
    setting_id id; /* or a part */
    phrase name;   /* as it was written, quoted */
    location where;

    events *from;
    size_t depth;
    uint64_t own_mapping;
    uint64_t owners[PART_COUNT];     /* for claim_name */
    problem lacks_value[PART_COUNT]; /* a merged pair that is null, until another overrides it */
} setting_reader;

/* The current event starts the mapping. */
void setting_reader_begin(setting_reader *self, events *from);

/* Goes to the value of the next pair that is neither ignored nor overridden, and the caller reads
 * that value. Returns false after the last pair; that is an error only if `why` is set. */
bool setting_reader_next(setting_reader *self, problem *why);

/* For a pair that is a setting and not a part. */
bool setting_reader_read_value(const setting_reader *self, settings *all, problem *why);

/* Needed only if setting_reader_next has not returned false. */
void setting_reader_free(setting_reader *self);

#endif
