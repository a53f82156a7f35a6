/* Reads the value of one of a job's keys. */
#ifndef JOBFILE_SETTING_READER_H
#define JOBFILE_SETTING_READER_H

#include "job/settings.h"
#include "jobfile/yaml/events.h"

/* The current event starts the value. */
bool read_setting(events *from, setting *into, problem *why);

#endif
