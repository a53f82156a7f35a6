/* What is said of a job that has run to its end, and whether it passed. */
#ifndef JOB_VERDICT_H
#define JOB_VERDICT_H

#include "job/delivery.h"

/* False if a check had nothing to compare. */
bool verdict_give(delivery *done);

#endif
