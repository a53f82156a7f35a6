/* Makes marks of queries and results, and gathers them into a scene. */
#include "plot/scene.h"

#include "core/mercator.h"
#include "io/path.h"
#include "notation/row_area.h"
#include "region/region.h"
#include "text/memory.h"
#include "text/parse.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The first notation that the job writes, if it is a single short column. */
static const notation *label_notation(const struct plan *plan)
{
    for (size_t i = 0; i < plan->output_count; i++)
        if (plan->outputs[i]->read && !plan->outputs[i]->is_degrees)
            return plan->outputs[i];
    if (plan->op->plot == PLOT_MOVES)
        return plan->cell_notation;
    return plan->op->plot == PLOT_RANGES ? &zorder_notation : &quadkey_notation;
}

static plot_mark *add_mark(buffer *marks, const struct plan *plan, mark_kind kind, qb_cell cell)
{
    plot_mark *mark = buffer_push(marks, sizeof *mark);
    *mark = (plot_mark){.kind = kind,
                        .is_on_map = plan->is_on_map,
                        .first_level = QB_MAX_DEPTH,
                        .op = plan->op,
                        .labelled_in = label_notation(plan),
                        .cell = cell,
                        .other = cell,
                        .count = 1};
    return mark;
}

/* A box in degrees is drawn where it is, not where its cells end. */
static plot_mark *add_box(buffer *marks, const batch *rows, size_t row)
{
    qb_box box = batch_box(rows, row);
    if (rows->plan->from == &degrees_box_notation)
        qb_box_from_bounds(batch_bounds(rows, row), QB_MAX_DEGREES_DEPTH, &box);
    plot_mark *mark =
        add_mark(marks, rows->plan, MARK_BOX, (qb_cell){box.row_min, box.col_min, box.depth});
    mark->other = (qb_cell){box.row_max, box.col_max, box.depth};
    return mark;
}

static size_t marks_for_shape(const plot_mark *mark)
{
    const size_t size =
        mark->path_count * sizeof(shape_path) + mark->point_count * sizeof(shape_point);
    return (size + sizeof *mark - 1) / sizeof *mark;
}

/* The shape that follows a mark, which is not to be freed or changed. */
static shape mark_shape(const plot_mark *mark)
{
    shape_path *paths = (void *)(mark + 1);
    return (shape){.paths = paths,
                   .points = (void *)(paths + mark->path_count),
                   .path_count = mark->path_count,
                   .point_count = mark->point_count};
}

static void add_shape(buffer *marks, const struct plan *plan, const shape *drawn)
{
    plot_mark *mark = add_mark(marks, plan, MARK_SHAPE, (qb_cell){0});
    mark->path_count = drawn->path_count;
    mark->point_count = drawn->point_count;
    char *room = buffer_push(marks, marks_for_shape(mark) * sizeof *mark);
    const size_t paths_size = drawn->path_count * sizeof(shape_path);
    memcpy(room, drawn->paths, paths_size);
    memcpy(room + paths_size, drawn->points, drawn->point_count * sizeof(shape_point));
}

static uint64_t step_to_edge(uint64_t index, unsigned depth, uint64_t steps, bool is_back)
{
    return is_back ? index - smaller(index, steps)
                   : index + smaller(last_index(depth) - index, steps);
}

static plot_mark *add_move(buffer *marks, const batch *rows, size_t row)
{
    const bool stayed = row_is_good(rows, row);
    const qb_cell from = cell_at(&rows->cells, row);
    const qb_offset dx = batch_offset(rows, row, KEY_DX), dy = batch_offset(rows, row, KEY_DY);
    plot_mark *mark = add_mark(marks, rows->plan, stayed ? MARK_MOVE : MARK_OFF_GRID, from);
    mark->dx = dx;
    mark->dy = dy;
    mark->wraps = rows->columns[KEY_WRAP].low[row] & 1 &&
                  dx.magnitude > (dx.negative ? from.col : last_index(from.depth) - from.col);
    mark->other.row = step_to_edge(from.row, from.depth, dy.magnitude, !dy.negative);
    if (stayed)
        mark->other = cell_at(&rows->results.cells, row);
    else if (!mark->wraps)
        mark->other.col = step_to_edge(from.col, from.depth, dx.magnitude, dx.negative);
    return mark;
}

void marks_add_query(buffer *marks, const batch *rows, size_t row, span id)
{
    const struct plan *plan = rows->plan;
    const bool reads_area = plan->op->reads == &box_input;
    if (batch_shape(rows)) {
        add_shape(marks, plan, batch_shape(rows));
        return;
    }
    if (plan->from == &shape_region_notation || plan->from == &cell_region_notation) {
        add_mark(marks, plan, MARK_REGION, (qb_cell){0});
        return;
    }
    if (!reads_area && plan->op->plot == PLOT_CELLS && (id.size == 0 || plan->op->needs_table))
        return;
    plot_mark *mark = reads_area ? add_box(marks, rows, row)
                      : plan->op->plot == PLOT_MOVES
                          ? add_move(marks, rows, row)
                          : add_mark(marks, plan, MARK_ORIGIN, cell_at(&rows->cells, row));
    size_t size = smaller(id.size, sizeof mark->id - 1);
    while (size > 0 && size < id.size && (id.data[size] & 0xc0) == 0x80)
        size--;
    if (size > 0)
        memcpy(mark->id, id.data, size);
}

static double number_in(span text)
{
    double value;
    return parse_real(text, false, &value) == PARSE_OK && isfinite(value) ? value : NAN;
}

/* The count is the last column that is printed, and the aggregates are attached. */
static void make_count(plot_mark *mark, const struct plan *plan, const results *found, size_t i)
{
    const aggregate_set *set = plan->extras->aggregates;
    const key_value *depths = &plan->constants[KEY_TO_DEPTH];
    mark->kind = MARK_COUNT;
    mark->value = mark->count = number_in(results_column(found, i, found->column_count - 1));
    if (set->colored)
        mark->value =
            number_in(found->attached[i][set->colored - set->uses - set->has_weight].text);
    if (set->colored && set->colored->kind->weight)
        mark->weight = number_in(found->attached[i][set->use_count - set->has_weight].text);
    if (depths->is_range)
        mark->first_level = (uint8_t)depths->high;
}

void marks_add_result(buffer *marks, const struct plan *plan, const results *found, size_t i)
{
    plot_mark *mark = add_mark(marks, plan, MARK_CELL, cell_at(&found->cells, i));
    if (plan->op->plot == PLOT_COUNTS) {
        make_count(mark, plan, found, i);
    } else if (plan->op->plot == PLOT_RANGES) {
        mark->kind = MARK_RUN;
        qb_cell_from_zorder(number_at(&found->numbers[0], i), mark->cell.depth, &mark->cell);
        qb_cell_from_zorder(number_at(&found->numbers[1], i), mark->cell.depth, &mark->other);
    } else if (found->geometry == GEOMETRY_POINT) {
        mark->kind = MARK_POINT;
        qb_cell_from_point(found->lon[i], found->lat[i], QB_MAX_DEGREES_DEPTH, &mark->cell);
    } else if (found->geometry == GEOMETRY_NONE) {
        mark->kind = MARK_UNLISTED;
    }
}

enum { SLOT_BITS = 18, SLOT_COUNT = 1 << SLOT_BITS };
_Static_assert(SLOT_COUNT >= 4 * MAX_PLOT_CELLS, "a search must soon reach an empty slot");

static size_t first_slot(qb_cell cell)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = (cell.row + cell.depth) * golden;
    mixed = (mixed ^ mixed >> 32 ^ cell.col) * golden;
    return (size_t)((mixed ^ mixed >> 32) * golden >> (64 - SLOT_BITS));
}

/* Finds a cell, or adds it with nothing to draw. There is room for one past MAX_PLOT_CELLS. */
static plot_cell *cell_table_get(cell_table *self, qb_cell cell)
{
    if (!self->slots) {
        self->slots = allocate(SLOT_COUNT, sizeof *self->slots);
        self->items = allocate(MAX_PLOT_CELLS + 1, sizeof *self->items);
    }
    size_t slot = first_slot(cell);
    for (; self->slots[slot] != 0; slot = (slot + 1) % SLOT_COUNT) {
        plot_cell *item = &self->items[self->slots[slot] - 1];
        if (item->cell.row == cell.row && item->cell.col == cell.col &&
            item->cell.depth == cell.depth)
            return item;
    }
    self->items[self->count] = (plot_cell){.cell = cell, .value = NAN};
    self->slots[slot] = (uint32_t)++self->count;
    return &self->items[self->count - 1];
}

/* Z order, with each cell before those that it holds. */
static int compare_cells(const void *left, const void *right)
{
    const qb_cell a = ((const plot_cell *)left)->cell, b = ((const plot_cell *)right)->cell;
    const uint128 at_a = run_under(a, QB_MAX_DEPTH).first, at_b = run_under(b, QB_MAX_DEPTH).first;
    return at_a == at_b ? a.depth - b.depth : at_a < at_b ? -1 : 1;
}

/* As a share of a shape's size. The view holds the whole shape, so this is well under a pixel. */
static const double finest_detail = 1.0 / 4000;

static void keep_path(shape *into, const shape *whole, const shape_path *path, double detail)
{
    shape_add_path(into, path->kind);
    shape_point last = {0};
    for (size_t i = 0; i < path->count; i++) {
        const shape_point at = whole->points[path->first + i];
        const double across = fabs(shape_point_unrolled(at) - shape_point_unrolled(last));
        const double down = fabs(at.lat - last.lat) / cos(at.lat * (PI / 180));
        if (i > 0 && i + 1 < path->count && across + down <= detail)
            continue;
        shape_add_point(into, shape_point_unrolled(at), at.lat);
        last = at;
    }
}

static void kept_shapes_offer(kept_shapes *self, const shape *whole)
{
    self->offered++;
    if (self->paths.point_count >= MAX_PLOT_POINTS)
        return;
    self->kept++;
    double size = 0;
    for (size_t i = 0; i < whole->path_count; i++) {
        const qb_bounds bounds = path_bounds(whole, &whole->paths[i]);
        size = fmax(size, fmax(fmin(bounds.east - bounds.west, 360), bounds.north - bounds.south));
    }
    for (size_t i = 0; i < whole->path_count; i++)
        keep_path(&self->paths, whole, &whole->paths[i], size * finest_detail);
}

/* The curve is drawn through a whole grid that is this shallow, and otherwise through a block of
 * so many levels. */
enum { WHOLE_CURVE_DEPTH = 5, LEAST_BLOCK_LEVELS = 3, MOST_BLOCK_LEVELS = 4 };

static bool has_shapes(const region *loaded)
{
    return loaded && !region_is_of_cells(loaded);
}

/* Whether the job deals in degrees even if none of its notations does: it has shapes, or writes
 * features, or writes the outline of its cells. */
static bool has_geometry(const struct job *job, const plan_extras *extras)
{
    const fold *folding = job_last_step(job)->op->fold;
    return has_shapes(extras->region) || has_shapes(extras->outline) ||
           job->writer->writes_features || (folding && folding->plotted_cell);
}

plot *plot_for_job(const struct job *job, const plan_extras *extras, const struct kernel *kernel,
                   const char *file)
{
    const aggregate_set *aggregates = extras->aggregates;
    if (!file)
        file = setting_string(job->settings[SET_REGION], "");
    plot *self = allocate(1, sizeof *self);
    *self = (plot){.kernel = kernel,
                   .is_on_map = has_geometry(job, extras),
                   .region = extras->region,
                   .outline = extras->outline,
                   .is_weighted = aggregates->has_weight,
                   .depth_limit = QB_MAX_DEPTH,
                   .queries = allocate(MAX_PLOT_QUERIES, sizeof(plot_mark)),
                   .printing = allocate(1, sizeof(results))};
    buffer_printf(&self->title, "%s", job->name ? job->name : file + path_directory(file).size);
    const aggregate_use *colored = aggregates->colored;
    self->colored_by = colored ? colored->kind : NULL;
    self->value_name = colored ? phrase_of("%.200s_%s", aggregates->measures[colored->measure].name,
                                           colored->kind->name)
                               : phrase_of("%s", self->is_weighted ? "count" : "rows in a cell");
    return self;
}

/* The value of an ancestor once one more of its cells is merged into it. */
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
    if (!into->labelled_in)
        into->labelled_in = added.labelled_in;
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
    free(deeper.items);
    free(deeper.slots);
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
    const bool is_even = ++self->runs % 2 == 0;
    self->deepest = (unsigned)larger(self->deepest, mark->cell.depth);
    for (index_run run = {interleave(from.row, from.col), interleave(to.row, to.col)};;
         run.first++) {
        const qb_cell cell = cell_starting_run(run, depth);
        add_cell(
            self,
            (plot_cell){.cell = cell, .labelled_in = mark->labelled_in, .is_in_even_run = is_even});
        run.first += last_curve_index(depth - cell.depth);
        if (run.first == run.last)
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

static void take_mark(plot *self, const plot_mark *mark)
{
    switch (mark->kind) {
    case MARK_CELL:
    case MARK_POINT:
    case MARK_COUNT:
        self->points += mark->kind == MARK_POINT;
        add_cell(self, (plot_cell){.cell = mark->cell,
                                   .labelled_in = mark->labelled_in,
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
        const shape whole = mark_shape(mark);
        kept_shapes_offer(&self->shapes, &whole);
        break;
    }
    case MARK_REGION:
        self->is_region_a_query = true;
        break;
    case MARK_ORIGIN:
    case MARK_MOVE:
    case MARK_OFF_GRID:
    case MARK_BOX:
        if (self->queries_offered++ < MAX_PLOT_QUERIES)
            self->queries[self->query_count++] = *mark;
    }
}

void plot_add(plot *self, const plot_mark *marks, size_t count)
{
    for (const plot_mark *mark = marks; count > 0 && mark < marks + count;
         mark += 1 + marks_for_shape(mark)) {
        note_style(self, mark);
        take_mark(self, mark);
    }
}

void plot_finish_adding(plot *self)
{
    plot_cell *items = self->cells.items;
    if (self->cells.count > 1)
        qsort(items, self->cells.count, sizeof *items, compare_cells);
    for (size_t i = 1; i < self->cells.count; i++)
        items[i - 1].holds_others = plot_cell_holds(items[i - 1].cell, items[i].cell);
    if (!self->curve || self->deepest <= WHOLE_CURVE_DEPTH || self->curve_depth > 0 || !self->op ||
        self->cells.count == 0)
        return;
    const qb_cell first = items[0].cell, last = items[self->cells.count - 1].cell;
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
    return self->has_moves && self->op && self->query_count == 1 ? self->queries : NULL;
}

const qb_cell *plot_only_lookup(const plot *self)
{
    return self->curve && self->op && self->cells.count == 1 ? &self->cells.items[0].cell : NULL;
}

phrase plot_print_cell(const plot *self, const notation *in, qb_cell cell)
{
    results *one = self->printing;
    if (cell.depth > in->deepest)
        in = &quadkey_notation;
    if (cell.depth == 0 && notation_hides_root(in))
        return (phrase){"root"};
    one->count = 1;
    cell_put(&one->cells, 0, cell);
    notations_print(&in, 1, notation_width(in), ' ', self->kernel, one);
    const span text = results_text(one, 0);
    return phrase_of("%.*s", (int)text.size, text.data);
}

void plot_free(plot *self)
{
    if (!self)
        return;
    buffer_free(&self->title);
    free(self->queries);
    buffer_free(&self->printing->text);
    free(self->cells.items);
    free(self->cells.slots);
    shape_free(&self->shapes.paths);
    free(self->printing);
    free(self);
}
