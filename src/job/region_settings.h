/* Whether a job's region, or the box that stands for one, goes with its other settings. */
#ifndef JOB_REGION_SETTINGS_H
#define JOB_REGION_SETTINGS_H

#include "job/job.h"

/* Drops a shared region that the job has no use for. Takes a box that is the job's region out of
 * its values, so that the table's own notation is free to be chosen. */
bool job_read_region_settings(struct job *self, problem *why);

/* The keys of such a box that the job has, or 0. */
key_set job_region_box_keys(const struct job *self);

/* The job's `pad` if that is false, or else NULL. A true one needs the depth of the job's own
 * table, so it says nothing of a region. */
const setting *job_region_pad(const struct job *self);

#endif
