/* A --set that no job has used. */
#ifndef ENGINE_UNUSED_VARIABLES_H
#define ENGINE_UNUSED_VARIABLES_H

#include "engine/run.h"

/* After the last job. If the name looks like one that a job took from its vars, the job may have
 * run on the wrong files, so the run fails and keeps none. Any other gets a note. */
void run_check_unused_variables(struct run *run, const settings *flags);

#endif
