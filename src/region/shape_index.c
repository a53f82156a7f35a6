#include "region/shape_index.h"

#include "core/bits.h"
#include "region/outline.h"
#include "text/memory.h"

#include <stdlib.h>

/* Many lines that cross one box, arranged so that a point is tested against about the square root
 * of their number.
 *
 * Dividing the box does little for long lines, as each half keeps most of them. So the lines are
 * divided instead, into bundles that enter and leave the box close together. A bundle fills a thin
 * band, and is passed over by whatever lies outside that.
 *
 * Once it is built, any thread may ask it. The outline must outlive it. */
typedef struct line_tree {
    const outline *outline;
    qb_bounds box;
    struct crossing_line *lines;
    struct line_bundle *bundles; /* each is followed by those that it is divided into */
    size_t bundle_count;
} line_tree;

enum { UNDIVIDED_LINES = 8 };

/* In degrees. A band is widened by this, which is many times what rounding can move a line. */
#define BAND_MARGIN 1e-11

/* A line is extended across the box, and `at` has its latitudes at the west and east sides. A steep
 * one has its longitudes at the south and north sides, so no slope is over 1. */
typedef struct crossing_line {
    double at[2];
    uint32_t edge;
} crossing_line;

typedef struct line_bundle {
    double least[2], most[2]; /* of its lines' `at` */
    uint32_t first_feature;
    uint32_t start, end; /* among the lines; equal if it is divided */
    uint32_t next;       /* the first bundle that is no part of it */
    bool is_steep;
} line_bundle;

static bool edge_is_steep(const edge *self)
{
    return fabs(self->end.y - self->start.y) > self->end.x - self->start.x;
}

static crossing_line cross_box(const edge *edges, uint32_t number, const qb_bounds *box)
{
    const lon_lat from = edges[number].start, to = edges[number].end;
    if (edge_is_steep(&edges[number])) {
        const double slope = (to.x - from.x) / (to.y - from.y);
        return (crossing_line){
            {from.x + slope * (box->south - from.y), from.x + slope * (box->north - from.y)},
            number};
    }
    const double slope = to.x > from.x ? (to.y - from.y) / (to.x - from.x) : 0;
    return (crossing_line){
        {from.y + slope * (box->west - from.x), from.y + slope * (box->east - from.x)}, number};
}

static line_bundle measure_bundle(const line_tree *self, uint32_t start, uint32_t end)
{
    line_bundle bundle = {.least = {INFINITY, INFINITY},
                          .most = {-INFINITY, -INFINITY},
                          .first_feature = NO_FEATURE,
                          .start = start,
                          .end = end};
    for (const crossing_line *line = self->lines + start; line < self->lines + end; line++) {
        for (unsigned side = 0; side < 2; side++) {
            const double at = line->at[side];
            bundle.least[side] = at < bundle.least[side] ? at : bundle.least[side];
            bundle.most[side] = at > bundle.most[side] ? at : bundle.most[side];
        }
        bundle.first_feature =
            (uint32_t)smaller(bundle.first_feature, self->outline->edges[line->edge].feature);
    }
    return bundle;
}

/* Moves the lines that are below `middle` at one side to the front, and returns their end. */
static uint32_t part_lines(crossing_line *lines, uint32_t start, uint32_t end, unsigned side,
                           double middle)
{
    for (uint32_t i = start; i < end; i++) {
        const crossing_line line = lines[i];
        if (line.at[side] < middle) {
            lines[i] = lines[start];
            lines[start++] = line;
        }
    }
    return start;
}

/* Each call halves the band at its wider end, so they nest fewer than 100 deep. */
static void add_bundle(line_tree *self, uint32_t start, uint32_t end, bool is_steep)
{
    line_bundle bundle = measure_bundle(self, start, end);
    const size_t place = self->bundle_count++;
    self->bundles = grow_by_one(self->bundles, place, sizeof *self->bundles);
    const unsigned side = bundle.most[1] - bundle.least[1] > bundle.most[0] - bundle.least[0];
    if (end - start > UNDIVIDED_LINES && bundle.most[side] - bundle.least[side] > BAND_MARGIN) {
        const uint32_t middle =
            part_lines(self->lines, start, end, side, (bundle.least[side] + bundle.most[side]) / 2);
        add_bundle(self, start, middle, is_steep);
        add_bundle(self, middle, end, is_steep);
        bundle.end = start;
    }
    bundle.next = (uint32_t)self->bundle_count;
    bundle.is_steep = is_steep;
    self->bundles[place] = bundle;
}

/* Takes the numbers of edges that are of the kind EDGE_OF_LINE. */
static line_tree line_tree_make(const outline *edges, const uint32_t *numbers, size_t count,
                                qb_bounds box)
{
    line_tree self = {.outline = edges, .box = box, .lines = allocate(count, sizeof *self.lines)};
    uint32_t shallow_end = 0, steep_start = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        self.lines[edge_is_steep(&edges->edges[numbers[i]]) ? --steep_start : shallow_end++] =
            cross_box(edges->edges, numbers[i], &box);
    add_bundle(&self, 0, shallow_end, false);
    add_bundle(&self, steep_start, (uint32_t)count, true);
    return self;
}

static void line_tree_free(line_tree *self)
{
    free(self->lines);
    free(self->bundles);
}

/* A place in the terms of `at`: how far across the box it starts and ends, from 0 to 1, and the
 * values that it spans. */
typedef struct {
    double across[2], least, most;
} band_probe;

static double value_across(const double at[2], double across)
{
    return at[0] + (at[1] - at[0]) * across;
}

static bool band_misses(const double least[2], const double most[2], const band_probe *probe)
{
    return (value_across(least, probe->across[0]) > probe->most &&
            value_across(least, probe->across[1]) > probe->most) ||
           (value_across(most, probe->across[0]) < probe->least &&
            value_across(most, probe->across[1]) < probe->least);
}

static bool edge_meets_place(const edge *self, const qb_bounds *place)
{
    return place->west == place->east ? edge_holds(self, (lon_lat){place->west, place->north})
                                      : edge_meets_owned(self, place);
}

/* The first feature with a line that meets a place within the box, if it comes before `first`, and
 * otherwise `first`. The place is a cell's reach or, if it has no width, a point. */
static uint32_t line_tree_first_meeting(const line_tree *self, const qb_bounds *place,
                                        uint32_t first)
{
    const qb_bounds box = self->box;
    const double width = box.east - box.west, height = box.north - box.south;
    const band_probe probes[2] = {
        {{(place->west - box.west) / width, (place->east - box.west) / width},
         place->south - BAND_MARGIN,
         place->north + BAND_MARGIN},
        {{(place->south - box.south) / height, (place->north - box.south) / height},
         place->west - BAND_MARGIN,
         place->east + BAND_MARGIN}};
    for (size_t next = 0; next < self->bundle_count;) {
        const line_bundle *bundle = &self->bundles[next++];
        const band_probe *probe = &probes[bundle->is_steep];
        if (bundle->first_feature >= first || band_misses(bundle->least, bundle->most, probe)) {
            next = bundle->next;
            continue;
        }
        for (uint32_t i = bundle->start; i < bundle->end; i++) {
            const crossing_line *line = &self->lines[i];
            const edge *each = &self->outline->edges[line->edge];
            if (!band_misses(line->at, line->at, probe) && each->feature < first &&
                edge_meets_place(each, place))
                first = each->feature;
        }
    }
    return first;
}

/* A list of this many words is quicker to go through than to divide. Borders that many features
 * share never thin out, so the lists together also have a budget, in words for each edge. */
enum { LEAF_WORDS = 12, WORDS_PER_EDGE = 40, SPARE_WORDS = 1 << 16, WORDS_PER_NODE = 4 };

/* Where the budget leaves this many lines in a leaf, they get a tree of their own. */
enum { CROWDED_LINES = 32 };

/* The largest grid fits a cache of 1 MiB. A slot is a node's number with a mark, or else a
 * feature plus 1, so that NO_FEATURE is 0. */
enum {
    GRID_CELLS_PER_EDGE = 16,
    SMALLEST_GRID = 1 << 12,
    LARGEST_GRID = 1 << 18,
    DEEPEST_GRID = 28
};
#define GRID_NODE (UINT32_C(1) << 31)

void shape_index_free(shape_index *self)
{
    for (size_t i = 0; i < self->line_tree_count; i++)
        line_tree_free(&self->line_trees[i]);
    free(self->line_trees);
    free(self->branches);
    free(self->nodes);
    free(self->grid);
    free(self->lists.words);
    *self = (shape_index){0};
}

static edge_list list_of(const shape_index *self, size_t node)
{
    const uint32_t *start = self->lists.words + self->nodes[node].list_start;
    return (edge_list){start, start + self->branches[node].list_size, self->nodes[node].corner};
}

static bool has_edges(const shape_index *self, size_t node)
{
    return self->branches[node].list_size > 0 || self->nodes[node].line_tree != 0;
}

/* A node that is yet to be divided. */
typedef struct {
    size_t node;
    qb_cell cell;
    qb_bounds reach;
} crowded_node;

static void add_node(shape_index *self, const uint32_t *words, clipped_list found, qb_cell cell,
                     qb_bounds reach, buffer *crowded)
{
    const size_t size = found.end - found.start, node = self->count++;
    self->branches = grow_by_one(self->branches, node, sizeof *self->branches);
    self->nodes = grow_by_one(self->nodes, node, sizeof *self->nodes);
    self->branches[node] = (index_branch){.list_size = (uint32_t)size};
    self->nodes[node] = (index_node){.corner = {reach.west, reach.north},
                                     .list_start = (uint32_t)self->lists.size,
                                     .whole = found.whole};
    edge_lists_reserve(&self->lists, size);
    memcpy(self->lists.words + self->lists.size, words + found.start, size * sizeof *words);
    self->lists.size += size;
    if (cell.depth < self->grid_box.depth ? size > 0
                                          : size > LEAF_WORDS && cell.depth < QB_MAX_DEGREES_DEPTH)
        *(crowded_node *)buffer_push(crowded, sizeof(crowded_node)) =
            (crowded_node){node, cell, reach};
}

static void divide(shape_index *self, const crowded_node *parent, edge_lists *scratch,
                   buffer *crowded)
{
    lon_lat centre = {0, 0};
    clipped_list quarters[4];
    qb_cell_to_point(parent->cell, &centre.x, &centre.y);
    self->branches[parent->node].centre = centre;
    self->branches[parent->node].quarters = (uint32_t)self->count;
    scratch->size = 0;
    edge_lists_reserve(scratch, 4 * (size_t)self->branches[parent->node].list_size);
    outline_split(self->outline, list_of(self, parent->node), &parent->reach, centre,
                  KEEP_FOR_POINTS_TOO, scratch, quarters);
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        quarters[quarter].whole =
            (uint32_t)smaller(quarters[quarter].whole, self->nodes[parent->node].whole);
        add_node(self, scratch->words, quarters[quarter], cell_quarter(parent->cell, quarter),
                 reach_of_quarter(&parent->reach, centre, quarter), crowded);
    }
}

/* Moves a leaf's lines from its list to a tree, if there are enough of them. */
static void bundle_lines(shape_index *self, const crowded_node *leaf, edge_lists *scratch)
{
    const edge *edges = self->outline->edges;
    const edge_list list = list_of(self, leaf->node);
    scratch->size = 0;
    edge_lists_reserve(scratch, self->branches[leaf->node].list_size);
    for (const uint32_t *group = list.start; group < list.end; group += 1 + *group / 2)
        for (size_t i = 1; edges[group[1]].kind == EDGE_OF_LINE && i <= *group / 2; i++)
            scratch->words[scratch->size++] = group[i];
    if (scratch->size < CROWDED_LINES)
        return;
    self->line_trees = grow_by_one(self->line_trees, self->line_tree_count, sizeof(line_tree));
    self->line_trees[self->line_tree_count++] =
        line_tree_make(self->outline, scratch->words, scratch->size, leaf->reach);
    self->nodes[leaf->node].line_tree = (uint32_t)self->line_tree_count;
    uint32_t *kept = self->lists.words + self->nodes[leaf->node].list_start;
    for (const uint32_t *group = list.start, *next; group < list.end; group = next) {
        next = group + 1 + *group / 2;
        if (edges[group[1]].kind != EDGE_OF_LINE)
            while (group < next)
                *kept++ = *group++;
    }
    self->branches[leaf->node].list_size = (uint32_t)(kept - list.start);
}

/* A depth at a time, so that the budget is shared out evenly. */
static void build_tree(shape_index *self)
{
    const outline *edges = self->outline;
    const size_t budget = smaller(WORDS_PER_EDGE * edges->all.size + SPARE_WORDS, INT32_MAX);
    const qb_bounds world = cell_reach((qb_cell){0});
    buffer level = {0};
    edge_lists scratch = {0};
    edge_lists_reserve(&scratch, edges->all.size);
    const uint32_t whole =
        outline_clip(edges, outline_list(edges), &world, KEEP_FOR_POINTS_TOO, &scratch);
    add_node(self, scratch.words, (clipped_list){0, scratch.size, whole}, (qb_cell){0}, world,
             &level);
    while (level.size > 0) {
        buffer below = {0};
        const crowded_node *crowded = (const crowded_node *)level.data;
        for (size_t i = 0; i < level.size / sizeof *crowded; i++)
            if (self->lists.size + WORDS_PER_NODE * self->count < budget)
                divide(self, &crowded[i], &scratch, &below);
            else
                bundle_lines(self, &crowded[i], &scratch);
        buffer_free(&level);
        level = below;
    }
    buffer_free(&level);
    free(scratch.words);
}

static uint64_t box_width(const qb_box *box)
{
    return box->col_max - box->col_min + 1;
}

static uint64_t box_height(const qb_box *box)
{
    return box->row_max - box->row_min + 1;
}

/* The cells that own the bounds, at the greatest depth at which they are few enough. */
static qb_box choose_grid(const outline *edges)
{
    const uint64_t most =
        smaller(GRID_CELLS_PER_EDGE * edges->edge_count + SMALLEST_GRID, LARGEST_GRID);
    qb_box box = outline_box(edges, DEEPEST_GRID);
    while (box_width(&box) * box_height(&box) > most)
        box = (qb_box){box.row_min / 2, box.col_min / 2, box.row_max / 2, box.col_max / 2,
                       (uint8_t)(box.depth - 1)};
    return box;
}

static void fill_grid(shape_index *self, size_t node, qb_cell cell)
{
    const qb_box *box = &self->grid_box;
    const index_branch *branch = &self->branches[node];
    const unsigned levels = box->depth - cell.depth;
    if (levels > 0 && branch->quarters != 0) {
        for (unsigned quarter = 0; quarter < 4; quarter++)
            fill_grid(self, branch->quarters + quarter, cell_quarter(cell, quarter));
        return;
    }
    const uint32_t slot =
        has_edges(self, node) ? (uint32_t)node | GRID_NODE : self->nodes[node].whole + 1;
    const uint64_t top = cell.row << levels, left = cell.col << levels, last = last_index(levels);
    for (uint64_t row = larger(top, box->row_min); row <= smaller(top + last, box->row_max); row++)
        for (uint64_t col = larger(left, box->col_min); col <= smaller(left + last, box->col_max);
             col++)
            self->grid[(row - box->row_min) * box_width(box) + col - box->col_min] = slot;
}

void shape_index_build(shape_index *self, const outline *edges)
{
    *self = (shape_index){.outline = edges, .grid_box = choose_grid(edges)};
    const uint64_t cells = box_width(&self->grid_box) * box_height(&self->grid_box);
    self->grid = allocate(cells + 2, sizeof *self->grid);
    self->grid[cells + 1] = GRID_NODE;
    build_tree(self);
    fill_grid(self, 0, (qb_cell){0});
}

static uint32_t or_whole(const shape_index *self, size_t node, uint32_t feature)
{
    return feature != NO_FEATURE ? feature : self->nodes[node].whole;
}

/* The first of a feature and those whose lines, in the node's tree of them, meet the place. */
static uint32_t or_earlier_line(const shape_index *self, size_t node, qb_bounds place,
                                uint32_t feature)
{
    const uint32_t tree = self->nodes[node].line_tree;
    return tree != 0 ? line_tree_first_meeting(&self->line_trees[tree - 1], &place, feature)
                     : feature;
}

/* The quarter that owns the point, or the node itself if it is a leaf. */
static uint32_t step_down(const shape_index *self, uint32_t node, lon_lat point)
{
    const index_branch *branch = &self->branches[node];
    const uint32_t quarter = 2U * (point.y <= branch->centre.y) + (point.x >= branch->centre.x);
    return node + (branch->quarters != 0) * (branch->quarters + quarter - node);
}

static uint32_t first_in_leaf(const shape_index *self, uint32_t leaf, lon_lat point,
                              bool polygons_only)
{
    const uint32_t first = or_whole(
        self, leaf, outline_first_at(self->outline, list_of(self, leaf), point, polygons_only));
    return polygons_only || self->nodes[leaf].line_tree == 0
               ? first
               : or_earlier_line(self, leaf, (qb_bounds){point.x, point.y, point.x, point.y},
                                 first);
}

static uint32_t first_at(const shape_index *self, lon_lat point, bool polygons_only)
{
    uint32_t node = 0;
    while (self->branches[node].quarters != 0)
        node = step_down(self, node, point);
    return first_in_leaf(self, node, point, polygons_only);
}

uint32_t shape_index_first_at(const shape_index *self, lon_lat point)
{
    return first_at(self, point, false);
}

/* A point for which the grid has no answer, on its way down the tree. */
typedef struct {
    lon_lat point;
    uint32_t node, row;
} descent;

/* Each step of a descent misses the cache. So all the points take each step together, and their
 * waits overlap. */
static void descend_together(const shape_index *self, descent *all, size_t count)
{
    for (bool has_moved = true; has_moved;) {
        has_moved = false;
        for (descent *each = all; each < all + count; each++) {
            const uint32_t next = step_down(self, each->node, each->point);
            has_moved |= next != each->node;
            each->node = next;
            __builtin_prefetch(&self->branches[next]);
        }
    }
    for (const descent *each = all; each < all + count; each++)
        __builtin_prefetch(list_of(self, each->node).start);
    for (const descent *each = all; each < all + count; each++) {
        const edge_list list = list_of(self, each->node);
        /* A group's header is taken for an edge's number too, which does no harm. */
        for (const uint32_t *word = list.start; word < list.end; word++)
            __builtin_prefetch(&self->outline->edges[smaller(*word, self->outline->edge_count)]);
    }
}

/* Finds each point's slot. One that may be in the wrong cell by rounding starts from the root. */
static void look_in_grid(const shape_index *self, const struct kernel *kernel, const double *lon,
                         const double *lat, size_t count, uint32_t *slots)
{
    const qb_box box = self->grid_box;
    const uint64_t width = box_width(&box), height = box_height(&box), outside = width * height;
    const unsigned shift = PROJECTION_BITS - box.depth;
    const uint32_t *grid = self->grid;
    uint64_t x[BATCH_ROWS], y[BATCH_ROWS];
    kernel->project(lon, lat, count, x, y);
    for (size_t i = 0; i < count; i++) {
        const uint64_t doubt = ((x[i] - PROJECTION_ERROR) ^ (x[i] + PROJECTION_ERROR)) |
                               ((y[i] - PROJECTION_ERROR) ^ (y[i] + PROJECTION_ERROR));
        const uint64_t row = (y[i] >> shift) - box.row_min, col = (x[i] >> shift) - box.col_min;
        const uint64_t is_within = (row < height) & (col < width);
        const bool is_sure = doubt >> shift == 0 && fabs(lon[i]) < 180 && fabs(lat[i]) <= 85;
        x[i] = is_sure ? outside + is_within * (row * width + col - outside) : outside + 1;
        __builtin_prefetch(&grid[x[i]]);
    }
    for (size_t i = 0; i < count; i++)
        slots[i] = grid[x[i]];
}

void shape_index_first_at_each(const shape_index *self, const struct kernel *kernel,
                               const double *lon, const double *lat, size_t count,
                               uint32_t *features)
{
    uint32_t rows[BATCH_ROWS];
    descent descents[BATCH_ROWS];
    size_t left = 0;
    look_in_grid(self, kernel, lon, lat, count, features);
    for (uint32_t row = 0; row < count; row++) {
        rows[left] = row;
        left += features[row]-- >= GRID_NODE;
    }
    for (size_t i = 0; i < left; i++) {
        const uint32_t row = rows[i];
        descents[i] = (descent){{lon[row], lat[row]}, features[row] + 1 - GRID_NODE, row};
    }
    descend_together(self, descents, left);
    for (const descent *each = descents; each < descents + left; each++)
        features[each->row] = first_in_leaf(self, each->node, each->point, false);
}

static uint32_t test_cell(const shape_index *self, size_t node, qb_cell cell, cover_rule rule)
{
    lon_lat centre = {0, 0};
    if (rule == RULE_CENTER) {
        qb_cell_to_point(cell, &centre.x, &centre.y);
        return first_at(self, centre, true);
    }
    const qb_bounds reach = cell_reach(cell);
    const uint32_t first = or_whole(
        self, node, outline_first_taking(self->outline, list_of(self, node), &reach, centre, rule));
    return rule == RULE_OVERLAP ? or_earlier_line(self, node, reach, first) : first;
}

/* The deepest node that holds a cell, which is `levels` below it. */
static size_t node_around(const shape_index *self, qb_cell cell, unsigned *levels)
{
    size_t node = 0;
    unsigned left = cell.depth;
    while (left > 0 && self->branches[node].quarters != 0) {
        left--;
        node = self->branches[node].quarters + 2 * (cell.row >> left & 1) + (cell.col >> left & 1);
    }
    *levels = left;
    return node;
}

static uint32_t first_taking_in(const shape_index *self, size_t node, unsigned levels, qb_cell cell,
                                cover_rule rule)
{
    if (!has_edges(self, node))
        return self->nodes[node].whole;
    if (levels > 0)
        return test_cell(self, node, cell, rule);
    /* A cell high in the tree has a long list, and a table may name it many times. */
    _Atomic uint32_t *kept = &self->nodes[node].answers[rule];
    uint32_t answer = atomic_load_explicit(kept, memory_order_relaxed);
    if (answer == 0) {
        answer = test_cell(self, node, cell, rule) + 2;
        atomic_store_explicit(kept, answer, memory_order_relaxed);
    }
    return answer - 2;
}

uint32_t shape_index_first_taking(const shape_index *self, qb_cell cell, cover_rule rule)
{
    unsigned levels;
    const size_t node = node_around(self, cell, &levels);
    return first_taking_in(self, node, levels, cell, rule);
}

uint32_t shape_index_locate(const shape_index *self, qb_cell cell, cover_rule rule)
{
    unsigned levels;
    const size_t node = node_around(self, cell, &levels);
    const uint32_t first = first_taking_in(self, node, levels, cell, rule);
    if (rule != RULE_OVERLAP || first == NO_FEATURE || first == self->nodes[node].whole)
        return first;
    lon_lat centre = {0, 0};
    qb_cell_to_point(cell, &centre.x, &centre.y);
    const uint32_t at_centre = first_at(self, centre, false);
    return at_centre != NO_FEATURE ? at_centre : first;
}
