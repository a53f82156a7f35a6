#ifndef PLOT_FILE_NAME_H
#define PLOT_FILE_NAME_H

#include "text/problem.h"

/* Empty, unless the name promises another kind of picture than SVG. */
phrase plot_name_warning(const char *path);

#endif
