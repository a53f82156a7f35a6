/* The one job that flags alone describe: a table if there is an input, else a single query. */
#ifndef CLI_FLAG_JOB_H
#define CLI_FLAG_JOB_H

#include "engine/run.h"

/* Whether the flags hold a query: a cell, a box, a shape or a region. */
bool flags_have_place(const settings *flags);

bool flag_job_run(struct run *run, const settings *flags);

#endif
