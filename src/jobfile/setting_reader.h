/* Reads the value of one of a job's keys. */
#ifndef JOBFILE_SETTING_READER_H
#define JOBFILE_SETTING_READER_H

#include "job/settings.h"
#include "jobfile/yaml/events.h"

/* The current event starts the value. */
bool read_setting(events *from, setting *into, problem *why);

/* The current event starts a key that no job has. Always false. */
bool refuse_unknown_key(events *from, problem *why);

#endif
