/* The end of a run: which drafts take their places, and what the user is told of them. */
#ifndef OUTPUT_KEEPING_H
#define OUTPUT_KEEPING_H

#include "output/files.h"
#include "output/observer.h"

/* Puts in place the files that no job from `first_failed` on was to write. Then it announces those,
 * and names each that a finished job wrote in vain. False if one could not be put in place. */
bool files_keep(run_files *self, size_t first_failed, const observer *to);

#endif
