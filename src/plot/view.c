#include "plot/view.h"

#include "core/cell.h"

#include <math.h>

enum { FRAME_LEFT = 64, FRAME_SIZE = 800 };

/* A diagram shows at least so many cells across, at this many pixels each while they fit. */
enum { DIAGRAM_CELLS = 8, DIAGRAM_CELL_SIZE = 40 };

/* A grid this small is shown whole. */
enum { WHOLE_GRID_DEPTH = 4 };

/* A cell is far larger than something if it is wider by more than this many doublings. */
enum { FAR_LARGER_LEVELS = 3 };

/* With more across the frame, cells are specks. */
enum { MOST_CELLS_ACROSS = 64 };

static const uint64_t half_way = UINT64_C(1) << 63;

static uint64_t start_of(uint64_t index, unsigned depth)
{
    return shift_up(index, QB_MAX_DEPTH - depth);
}

static uint64_t end_of(uint64_t index, unsigned depth)
{
    return start_of(index, depth) | last_index(QB_MAX_DEPTH - depth);
}

static void include(view *self, qb_cell first, qb_cell last)
{
    const uint64_t left = start_of(first.col, first.depth) + self->turn;
    const uint64_t right = end_of(last.col, last.depth) + self->turn;
    self->left = left > right ? 0 : smaller(self->left, left);
    self->right = left > right ? UINT64_MAX : larger(self->right, right);
    self->top = smaller(self->top, start_of(first.row, first.depth));
    self->bottom = larger(self->bottom, end_of(last.row, last.depth));
}

/* The queries, and the cells from a depth down. Those that hold others may be left out. */
static view enclose(const plot *scene, uint64_t turn, unsigned least_depth, bool with_holders)
{
    view self = {.turn = turn, .left = UINT64_MAX, .top = UINT64_MAX};
    size_t count;
    const plot_mark *queries = plot_queries(scene, &count);
    for (size_t i = 0; i < count; i++)
        include(&self, queries[i].cell,
                queries[i].kind == MARK_BOX ? queries[i].other : queries[i].cell);
    for (size_t i = 0; i < scene->cells.count; i++) {
        const plot_cell *item = &scene->cells.items[i];
        if (item->cell.depth >= least_depth && (with_holders || !item->holds_others))
            include(&self, item->cell, item->cell);
    }
    return self;
}

static uint64_t longest_side(const view *self)
{
    return larger(self->right - self->left, self->bottom - self->top);
}

/* Of the cells that hold no others. */
static unsigned median_depth(const cell_table *cells)
{
    size_t at_depth[QB_MAX_DEPTH + 1] = {0}, count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        at_depth[cells->items[i].cell.depth] += !cells->items[i].holds_others;
        count += !cells->items[i].holds_others;
    }
    unsigned depth = 0;
    for (size_t so_far = at_depth[0]; 2 * so_far < count;)
        so_far += at_depth[++depth];
    return depth;
}

/* A few shallow cells may shrink the rest to specks. The view is then fitted to the deeper half,
 * and takes in only the cells that are not far larger than all of those together. */
static view enclose_most(const plot *scene, uint64_t turn)
{
    const unsigned median = median_depth(&scene->cells);
    const view all = enclose(scene, turn, 0, true);
    if (longest_side(&all) / MOST_CELLS_ACROSS <= last_index(QB_MAX_DEPTH - median))
        return all;
    const view deeper = enclose(scene, turn, median, false);
    const unsigned bits = bit_length(longest_side(&deeper)) + FAR_LARGER_LEVELS;
    return enclose(scene, turn, QB_MAX_DEPTH - (unsigned)smaller(bits, QB_MAX_DEPTH), false);
}

static bool has_crossing_box(const plot *scene)
{
    size_t count;
    const plot_mark *queries = plot_queries(scene, &count);
    for (size_t i = 0; i < count; i++)
        if (queries[i].kind == MARK_BOX && queries[i].cell.col > queries[i].other.col)
            return true;
    return false;
}

static void widen(uint64_t *min, uint64_t *max, uint64_t margin)
{
    *min -= smaller(*min, margin);
    *max = add_saturating(*max, margin);
}

/* A little room all round, and more beside a thin strip. */
static void add_margins(view *self)
{
    const uint64_t width = self->right - self->left, height = self->bottom - self->top;
    const uint64_t longest = larger(width, height);
    widen(&self->left, &self->right, 1 + longest / (width < longest / 4 ? 8 : 25));
    widen(&self->top, &self->bottom, 1 + longest / (height < longest / 4 ? 8 : 25));
}

/* To the edges of whole cells, and to as many of them as a diagram needs. */
static void widen_to_cells(uint64_t *min, uint64_t *max, unsigned depth)
{
    uint64_t first = shift_down(*min, QB_MAX_DEPTH - depth);
    uint64_t last = shift_down(*max, QB_MAX_DEPTH - depth);
    while (last - first < smaller(DIAGRAM_CELLS - 1, last_index(depth))) {
        first -= first > 0;
        last += last < last_index(depth) && last - first < DIAGRAM_CELLS - 1;
    }
    *min = start_of(first, depth);
    *max = end_of(last, depth);
}

static view choose_extent(const plot *scene)
{
    view self = enclose_most(scene, 0);
    const view turned = enclose_most(scene, half_way);
    const uint64_t width = self.right - self.left, turned_width = turned.right - turned.left;
    /* A map is centred on the Pacific only if that makes it much narrower. */
    if (has_crossing_box(scene) ? turned_width < width
                                : scene->is_on_map && turned_width < width / 3 * 2)
        self = turned;
    if (self.left > self.right || scene->curve_depth > 0 ||
        (scene->deepest <= WHOLE_GRID_DEPTH && !scene->is_on_map)) {
        self = (view){.left = UINT64_MAX, .top = UINT64_MAX};
        include(&self, scene->curve_block, scene->curve_block);
        return self;
    }
    add_margins(&self);
    if (plot_is_diagram(scene)) {
        widen_to_cells(&self.left, &self.right, plot_grid_depth(scene));
        widen_to_cells(&self.top, &self.bottom, plot_grid_depth(scene));
    }
    return self;
}

view view_fit(const plot *scene)
{
    view self = choose_extent(scene);
    const double width = (double)(self.right - self.left) + 1;
    const double height = (double)(self.bottom - self.top) + 1;
    const double longest = fmax(width, height);
    const double cells = ldexp(longest, (int)plot_grid_depth(scene) - QB_MAX_DEPTH);
    /* Long labels and several queries need more room. */
    const bool is_simple = view_is_whole(&self) && scene->op && scene->query_count <= 1;
    const double least_size = DIAGRAM_CELLS * DIAGRAM_CELL_SIZE * (is_simple ? 1 : 1.5);
    const double size = plot_is_diagram(scene)
                            ? fmin(FRAME_SIZE, fmax(least_size, DIAGRAM_CELL_SIZE * cells))
                            : FRAME_SIZE;
    self.scale = size / longest;
    self.frame = (page_area){FRAME_LEFT, 0, width * self.scale, height * self.scale};
    return self;
}

page_area area_at_least(page_area place, double side)
{
    const double width = fmax(place.width, side), height = fmax(place.height, side);
    return (page_area){place.x - (width - place.width) / 2, place.y - (height - place.height) / 2,
                       width, height};
}

static double distance_from(uint64_t origin, uint64_t position)
{
    return position >= origin ? (double)(position - origin) : -(double)(origin - position);
}

page_area view_box(const view *self, qb_cell first, qb_cell last)
{
    const uint64_t left = start_of(first.col, first.depth), top = start_of(first.row, first.depth);
    return (page_area){self->frame.x + distance_from(self->left, left + self->turn) * self->scale,
                       self->frame.y + distance_from(self->top, top) * self->scale,
                       ((double)(end_of(last.col, last.depth) - left) + 1) * self->scale,
                       ((double)(end_of(last.row, last.depth) - top) + 1) * self->scale};
}

page_area view_cell(const view *self, qb_cell cell)
{
    return view_box(self, cell, cell);
}

bool view_clip_cell(const view *self, qb_cell cell, page_area *part)
{
    enum { OVERHANG = 2 }; /* hides the edges that clipping makes */
    const uint64_t left = cell.depth == 0 ? 0 : start_of(cell.col, cell.depth) + self->turn;
    const uint64_t right = left | last_index(QB_MAX_DEPTH - cell.depth);
    const uint64_t top = start_of(cell.row, cell.depth), bottom = end_of(cell.row, cell.depth);
    if (left > self->right || right < self->left || top > self->bottom || bottom < self->top)
        return false;
    const page_area frame = self->frame;
    const double x = fmax(distance_from(self->left, left) * self->scale, -OVERHANG);
    const double y = fmax(distance_from(self->top, top) * self->scale, -OVERHANG);
    *part = (page_area){
        frame.x + x, frame.y + y,
        fmin(((double)(right - self->left) + 1) * self->scale, frame.width + OVERHANG) - x,
        fmin(((double)(bottom - self->top) + 1) * self->scale, frame.height + OVERHANG) - y};
    return true;
}

qb_cell view_corner(const view *self, bool south_east, unsigned depth)
{
    const qb_cell corner = {south_east ? self->bottom : self->top,
                            (south_east ? self->right : self->left) - self->turn, QB_MAX_DEPTH};
    return cell_ancestor(corner, depth);
}
