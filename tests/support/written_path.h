/* One cell's path, by a template. */
#ifndef TESTS_WRITTEN_PATH_H
#define TESTS_WRITTEN_PATH_H

#include "notation/path.h"

/* Valid until the next call. */
static inline span written_path(const path_template *form, const struct kernel *kernel,
                                qb_cell cell)
{
    static results out = {.count = 1};
    out.ends[0] = buffer_reserve(&out.text, notation_width(&form->notation));
    cell_put(&out.cells, 0, cell);
    out.template = form;
    form->notation.columns[0].print(&out, kernel, '\n');
    return span_between(out.text.data, out.ends[0] - 1);
}

#endif
