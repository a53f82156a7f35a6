/* A --set that no job has used. */
#ifndef RUN_UNUSED_VARIABLES_H
#define RUN_UNUSED_VARIABLES_H

#include "run/run.h"

/* After the last job. If the name looks like one that a job took from its vars, the job may have
 * run on the wrong files, so the run fails and keeps none. Any other gets a note. */
void run_check_unused_variables(struct run *run, const settings *flags);

#endif
