/* An output whose name promises what its bytes will not be. */
#ifndef OUTPUT_NAME_WARNING_H
#define OUTPUT_NAME_WARNING_H

#include "job/job.h"

/* Empty if the name suits the output, or the job chose its format or delimiter itself. */
phrase output_name_warning(const struct job *job);

#endif
