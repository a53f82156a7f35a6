/* What a plot holds, for the files that draw it. */
#ifndef PLOT_SCENE_H
#define PLOT_SCENE_H

#include "core/cell.h"
#include "plot/plot.h"
#include "region/shape.h"
#include "tally/aggregate.h"

enum { MAX_PLOT_CELLS = 65536 };

typedef struct {
    qb_cell cell;
    const notation *labelled_in; /* by the first query that gave it */
    bool is_in_even_run;
    bool holds_others; /* known once the table is sorted */
    double count;
    double value;  /* decides the colour; NaN if there is none */
    double weight; /* of a mean: the part of the count that has a value */
} plot_cell;

/* The distinct cells of a plot. A zeroed table is empty and ready. */
typedef struct {
    plot_cell *items;
    size_t count;
    uint32_t *slots; /* a hash table of places in `items`, from 1 */
} cell_table;

/* A cell holds itself. */
static inline bool plot_cell_holds(qb_cell outer, qb_cell inner)
{
    if (outer.depth > inner.depth)
        return false;
    const qb_cell above = cell_ancestor(inner, outer.depth);
    return above.row == outer.row && above.col == outer.col;
}

/* Once the kept shapes have this many points, no more shapes are kept. */
enum { MAX_PLOT_POINTS = 250000 };

/* The queries' shapes, thinned to what a picture can show. A zeroed set is empty and ready. */
typedef struct {
    shape paths; /* their longitudes are unrolled */
    uint64_t kept, offered;
} kept_shapes;

enum { MAX_PLOT_QUERIES = 500 };

struct plot {
    const struct kernel *kernel;
    buffer title;
    const operation *op; /* NULL if there are several */
    const notation *labelled_in;
    bool is_on_map, has_counts, has_runs, has_moves, has_unlisted;
    bool is_weighted;            /* counts are sums of weights, not of rows */
    const aggregate *colored_by; /* NULL for the count */
    phrase value_name;

    cell_table cells;
    unsigned depth_limit;      /* deeper cells are drawn as their ancestors at this depth */
    bool cells_were_too_small; /* the limit is for size, not for their number */
    unsigned deepest;          /* the deepest cell, before any merging */
    unsigned first_level;      /* see plot_mark */
    uint64_t runs, points;

    plot_mark *queries; /* the first marks that are not results */
    size_t query_count;
    uint64_t queries_offered;
    kept_shapes shapes;
    const struct region *region, *outline; /* the job's, or NULL */
    bool is_region_a_query;

    /* For lookups: zorder or hilbert. It is drawn through the cells of one block, at one depth. */
    const notation *curve;
    qb_cell curve_block;
    unsigned curve_depth; /* 0 if it is not drawn */

    results *printing;
};

/* Ends the adding of marks: sorts the cells, and chooses the curve's block. */
void plot_finish_adding(plot *self);

/* Replaces the cells below a depth by their ancestors there. Call plot_finish_adding after it. */
void plot_merge_cells(plot *self, unsigned depth);

static inline bool plot_draws_ancestors(const plot *self)
{
    return self->depth_limit < QB_MAX_DEPTH;
}

static inline bool plot_draws_points(const plot *self)
{
    return self->points > 0 && !plot_draws_ancestors(self);
}

/* The depth whose rows and columns are ruled. */
static inline unsigned plot_grid_depth(const plot *self)
{
    return self->curve_depth > 0 ? self->curve_depth
                                 : (unsigned)smaller(self->deepest, self->depth_limit);
}

/* Moves and lookups are drawn so as to explain the grid, unless they are on a map. */
static inline bool plot_is_diagram(const plot *self)
{
    return !self->is_on_map && (self->has_moves || self->curve);
}

/* Each is NULL unless that one move or lookup is all that the plot holds. */
const plot_mark *plot_only_move(const plot *self);
const qb_cell *plot_only_lookup(const plot *self);

phrase plot_print_cell(const plot *self, const notation *in, qb_cell cell);

static inline phrase move_result(const plot *self, const plot_mark *move)
{
    return move->kind == MARK_MOVE ? plot_print_cell(self, move->labelled_in, move->other)
                                   : (phrase){"off the grid"};
}

#endif
