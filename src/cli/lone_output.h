/* An output that belongs to no job, and so is not put in place with the run's files. */
#ifndef CLI_LONE_OUTPUT_H
#define CLI_LONE_OUTPUT_H

#include "io/output.h"

/* Puts it in place unless there is a problem already, and frees it. False if there is one. */
bool lone_output_close(output *self, bool syncs, problem *why);

#endif
