/* A setting's text as a value. A setting that is NULL gives the fallback. */
#ifndef JOB_SETTING_VALUES_H
#define JOB_SETTING_VALUES_H

#include "job/settings.h"

static inline span setting_text(const setting *entry)
{
    return buffer_span(&entry->items[0]);
}

static inline const char *setting_string(const setting *entry, const char *fallback)
{
    return entry ? entry->items[0].data : fallback;
}

bool setting_read_boolean(const setting *entry, bool fallback, bool *value, problem *why);
bool setting_read_delimiter(const setting *entry, char fallback, char *delimiter, problem *why);

/* From 1 to `most`; or 0 if it is not set. */
bool setting_read_count(const setting *entry, uint64_t most, uint64_t *count, problem *why);

#endif
