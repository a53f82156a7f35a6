/* Writes cells as paths or URLs. A template is made once for a job, and then only read. */
#ifndef NOTATION_TEMPLATE_H
#define NOTATION_TEMPLATE_H

#include "notation/path_form.h"

typedef struct path_template {
    /* Describes `path` for this template. It prints by the results' `template`. A path
     * is users' text, so it may hold any delimiter, a quote or a backslash. */
    notation notation;
    path_form form;
} path_template;

/* NULL if the text is no template. The problem has no location. */
path_template *path_template_new(span text, problem *why);
void path_template_free(path_template *self);

/* As a column's `print`. */
void path_template_write(const path_template *self, results *out, const struct kernel *kernel,
                         char separator);

#endif
