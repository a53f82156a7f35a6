#include "plot/scene.h"

#include "core/cell.h"
#include "io/path.h"
#include "job/setting_values.h"
#include "region/region.h"
#include "text/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The curve is drawn through a whole grid that is this shallow, and otherwise through a block of
 * so many levels. */
enum { WHOLE_CURVE_DEPTH = 5, LEAST_BLOCK_LEVELS = 3, MOST_BLOCK_LEVELS = 4 };

static bool has_shapes(const region *loaded)
{
    return loaded && !region_is_of_cells(loaded);
}

/* Degrees that no notation shows. A fold whose results are not cells writes their outline. */
static bool has_geometry(const struct job *job)
{
    return has_shapes(job->extras.region) || has_shapes(job->extras.outline) ||
           job->writer->writes_features || (job->kind == JOB_FOLD && job->op->fold->plotted_cell);
}

plot *plot_for_job(const struct job *job, const struct kernel *kernel, const char *file)
{
    const aggregate_set *aggregates = job->extras.aggregates;
    if (!file)
        file = setting_string(job->settings[SET_REGION], "");
    plot *self = allocate(1, sizeof *self);
    *self = (plot){.kernel = kernel,
                   .is_on_map = has_geometry(job),
                   .region = job->extras.region,
                   .outline = job->extras.outline,
                   .is_weighted = aggregates->has_weight,
                   .depth_limit = QB_MAX_DEPTH,
                   .printing = allocate(1, sizeof(results))};
    buffer_printf(&self->title, "%s", job->name ? job->name : file + path_directory(file).size);
    if (aggregates->colored) {
        self->colored_by = aggregates->colored->kind;
        buffer_printf(&self->value_name, "%s_%s",
                      aggregates->measures[aggregates->colored->measure].name,
                      self->colored_by->name);
    } else {
        buffer_add(&self->value_name, self->is_weighted ? SPAN("count") : SPAN("rows in a cell"));
    }
    return self;
}

/* An ancestor's value, with one more of its cells. */
static double merge_values(const aggregate *kind, const plot_cell *into, const plot_cell *added)
{
    if (isnan(into->value))
        return added->value;
    if (kind == &min_aggregate || kind == &max_aggregate)
        return (kind == &min_aggregate ? fmin : fmax)(into->value, added->value);
    if (kind != &mean_aggregate)
        return fmax(fmin(into->value + added->value, DBL_MAX), -DBL_MAX);
    const double share = added->weight / (into->weight + added->weight);
    return share > 0 ? into->value * (1 - share) + added->value * share : into->value;
}

static void add_within_limit(plot *self, plot_cell added)
{
    /* A range of depths has counted these rows already, at a depth that is drawn. */
    if (added.cell.depth > larger(self->depth_limit, self->first_level))
        return;
    const unsigned depth = (unsigned)smaller(added.cell.depth, self->depth_limit);
    plot_cell *into = cell_table_get(&self->cells, cell_ancestor(added.cell, depth));
    into->is_in_even_run |= added.is_in_even_run;
    into->count += added.count;
    if (isnan(added.value))
        return;
    into->value = merge_values(self->colored_by, into, &added);
    into->weight += added.weight;
}

void plot_merge_cells(plot *self, unsigned depth)
{
    cell_table deeper = self->cells;
    self->cells = (cell_table){0};
    self->depth_limit = depth;
    for (size_t i = 0; i < deeper.count; i++)
        add_within_limit(self, deeper.items[i]);
    cell_table_free(&deeper);
}

static void add_cell(plot *self, plot_cell added)
{
    self->deepest = (unsigned)larger(self->deepest, added.cell.depth);
    add_within_limit(self, added);
    while (self->cells.count > MAX_PLOT_CELLS)
        plot_merge_cells(self, (unsigned)smaller(self->depth_limit, self->deepest) - 1);
}

/* A run is drawn as the largest cells that it holds. */
static void add_run(plot *self, const plot_mark *mark)
{
    const unsigned depth = (unsigned)smaller(mark->cell.depth, self->depth_limit);
    const qb_cell from = cell_ancestor(mark->cell, depth), to = cell_ancestor(mark->other, depth);
    const uint128 last = interleave(to.row, to.col);
    const bool is_even = ++self->runs % 2 == 0;
    self->deepest = (unsigned)larger(self->deepest, mark->cell.depth);
    for (uint128 first = interleave(from.row, from.col);; first++) {
        unsigned levels = 0;
        while (levels < depth && (first & last_curve_index(levels + 1)) == 0 &&
               last - first >= last_curve_index(levels + 1))
            levels++;
        const qb_cell corner = {odd_bits(first), even_bits(first), (uint8_t)depth};
        add_cell(self, (plot_cell){.cell = cell_ancestor(corner, depth - levels),
                                   .is_in_even_run = is_even});
        first += last_curve_index(levels);
        if (first == last)
            return;
    }
}

static void note_style(plot *self, const plot_mark *mark)
{
    const bool is_first = !self->labelled_in;
    if (is_first)
        self->labelled_in = mark->labelled_in;
    const bool is_lookup = mark->kind == MARK_CELL && mark->op->plot == PLOT_CELLS &&
                           !mark->op->needs_table && mark->labelled_in->omits_depth;
    self->op = is_first || self->op == mark->op ? mark->op : NULL;
    self->first_level = mark->first_level;
    self->is_on_map |= mark->is_on_map;
    self->has_counts |= mark->kind == MARK_COUNT;
    self->has_runs |= mark->kind == MARK_RUN;
    self->has_moves |= mark_is_move(mark);
    /* These may have no cell to give the grid its depth. */
    if (mark_is_move(mark) || (mark->kind == MARK_BOX && !mark->is_on_map))
        self->deepest = (unsigned)larger(self->deepest, mark->cell.depth);
    if (is_lookup && !self->curve)
        self->curve = mark->labelled_in;
    if (is_lookup && mark->cell.depth <= WHOLE_CURVE_DEPTH &&
        mark->cell.depth > self->curve_depth) {
        self->curve = mark->labelled_in;
        self->curve_depth = mark->cell.depth;
    }
}

static void add_mark(plot *self, const plot_mark *mark)
{
    switch (mark->kind) {
    case MARK_CELL:
    case MARK_POINT:
    case MARK_COUNT:
        self->points += mark->kind == MARK_POINT;
        add_cell(self, (plot_cell){.cell = mark->cell,
                                   .count = mark->count,
                                   .value = mark->value,
                                   .weight = mark->weight});
        break;
    case MARK_RUN:
        add_run(self, mark);
        break;
    case MARK_UNLISTED:
        self->has_unlisted = true;
        break;
    case MARK_SHAPE: {
        const shape settled = mark_shape(mark);
        kept_shapes_offer(&self->shapes, &settled);
        break;
    }
    case MARK_REGION:
        self->is_region_a_query = true;
        break;
    case MARK_ORIGIN:
    case MARK_MOVE:
    case MARK_OFF_GRID:
    case MARK_BOX:
        if (self->query_count++ < MAX_PLOT_QUERIES)
            *(plot_mark *)buffer_push(&self->queries, sizeof *mark) = *mark;
    }
}

void plot_add(plot *self, const plot_mark *marks, size_t count)
{
    for (const plot_mark *mark = marks; count > 0 && mark < marks + count;
         mark = mark_after(mark)) {
        note_style(self, mark);
        add_mark(self, mark);
    }
}

void plot_settle(plot *self)
{
    cell_table_sort(&self->cells);
    if (!self->curve || self->deepest <= WHOLE_CURVE_DEPTH || self->curve_depth > 0 || !self->op ||
        self->cells.count == 0)
        return;
    const qb_cell first = self->cells.items[0].cell;
    const qb_cell last = self->cells.items[self->cells.count - 1].cell;
    for (unsigned levels = MOST_BLOCK_LEVELS; levels >= LEAST_BLOCK_LEVELS; levels--) {
        const qb_cell block =
            cell_ancestor(first, (unsigned)smaller(first.depth, self->deepest - levels));
        if (block.depth + levels == self->deepest && plot_cell_holds(block, last)) {
            self->curve_block = block;
            self->curve_depth = self->deepest;
        }
    }
}

const plot_mark *plot_only_move(const plot *self)
{
    return self->has_moves && self->op && self->query_count == 1 ? (const void *)self->queries.data
                                                                 : NULL;
}

const qb_cell *plot_only_lookup(const plot *self)
{
    return self->curve && self->op && self->cells.count == 1 ? &self->cells.items[0].cell : NULL;
}

span plot_print_cell(const plot *self, const notation *in, qb_cell cell)
{
    results *one = self->printing;
    if (cell.depth > in->deepest)
        in = &quadkey_notation;
    if (cell.depth == 0 && notation_hides_root(in))
        return SPAN("root");
    one->count = 1;

    cell_put(&one->cells, 0, cell);
    notations_print(&in, 1, notation_width(in), ' ', self->kernel, one);
    return results_text(one, 0);
}

void plot_free(plot *self)
{
    if (!self)
        return;
    buffer_free(&self->title);
    buffer_free(&self->value_name);
    buffer_free(&self->queries);
    buffer_free(&self->printing->text);
    cell_table_free(&self->cells);
    shape_free(&self->shapes.paths);
    free(self->printing);
    free(self);
}
