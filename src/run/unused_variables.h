/* A misspelt --set would otherwise leave a job to run on its default in silence. */
#ifndef RUN_UNUSED_VARIABLES_H
#define RUN_UNUSED_VARIABLES_H

#include "job/settings.h"
#include "output/observer.h"

/* Once every job has run. `used` is what they added to their job_sources' used_variables. */
void warn_of_unused_variables(const settings *flags, const buffer *used, const observer *to);

#endif
