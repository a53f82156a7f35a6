/* What a plot holds, for the files that draw it. */
#ifndef PLOT_SCENE_H
#define PLOT_SCENE_H

#include "plot/cell_table.h"
#include "plot/plot.h"

enum { MAX_PLOT_QUERIES = 500, MAX_CURVE_DEPTH = 5 };

struct plot {
    const struct kernel *kernel;
    buffer title;
    const operation *op; /* NULL if there are several */
    const notation *labelled_in;
    bool is_on_map, has_counts, has_runs;

    cell_table cells;
    unsigned depth_limit; /* deeper cells are drawn as their ancestors at this depth */
    unsigned deepest;     /* before that */
    uint64_t runs;

    buffer queries; /* the first marks that are not results */
    uint64_t query_count;

    const notation *curve; /* zorder or hilbert, if lookups were made on a small grid */
    unsigned curve_depth;

    results *printing;
};

static inline const plot_mark *plot_queries(const plot *self, size_t *count)
{
    *count = self->queries.size / sizeof(plot_mark);
    return (const void *)self->queries.data;
}

/* Valid until the next call. */
span plot_print_cell(const plot *self, const notation *in, qb_cell cell);

#endif
