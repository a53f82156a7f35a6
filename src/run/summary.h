/* What is said of a job that has run to its end, and whether it passed. */
#ifndef RUN_SUMMARY_H
#define RUN_SUMMARY_H

#include "output/delivery.h"

/* False if a check had nothing to compare. */
bool summary_give(const delivery *done, bool *has_passed);

#endif
