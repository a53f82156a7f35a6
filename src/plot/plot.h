/* A picture of a job's cells, in bounded memory. */
#ifndef PLOT_PLOT_H
#define PLOT_PLOT_H

#include "job/job.h"
#include "plot/marks.h"

typedef struct plot plot;

/* Its title is the job's name, or else that of the file being read, which may be NULL, or of
 * its region. It shows the last step, whose extras must outlive it. */
plot *plot_for_job(const struct job *job, const plan_extras *extras, const struct kernel *kernel,
                   const char *file);

void plot_add(plot *self, const plot_mark *marks, size_t count);

/* Appends a whole SVG. No more marks may be added. */
void plot_draw(plot *self, buffer *out);

void plot_free(plot *self);

#endif
