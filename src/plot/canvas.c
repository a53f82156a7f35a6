/* Chooses which part of the grid a plot shows, maps it to the page, and writes the SVG elements
 * that the layers share. */
#include "plot/canvas.h"

#include "core/mercator.h"
#include "region/region.h"
#include "text/parse.h"
#include "text/utf8.h"

#include <math.h>

/* A grid this small is shown whole. */
enum { WHOLE_GRID_DEPTH = 4 };

/* A cell is far larger than something if it is wider by more than this many doublings. */
enum { FAR_LARGER_LEVELS = 3 };

/* How many times smaller the rows may be drawn, to show all of their region. */
enum { MOST_SHRINKING = 4 };

/* With more across the frame, cells are specks. */
enum { MOST_CELLS_ACROSS = 64 };

static const uint64_t half_way = UINT64_C(1) << 63;

static void include_cells(grid_extent *self, qb_cell first, qb_cell last)
{
    const uint64_t left = start_of(first.col, first.depth) + self->turn;
    const uint64_t right = end_of(last.col, last.depth) + self->turn;
    self->left = left > right ? 0 : smaller(self->left, left);
    self->right = left > right ? UINT64_MAX : larger(self->right, right);
    self->top = smaller(self->top, start_of(first.row, first.depth));
    self->bottom = larger(self->bottom, end_of(last.row, last.depth));
}

static qb_cell cell_at_unrolled(double lon, double lat)
{
    qb_cell cell = {0};
    qb_cell_from_point(lon - 360 * floor((lon + 180) / 360), lat, QB_MAX_DEGREES_DEPTH, &cell);
    return cell;
}

static void include_shape(grid_extent *self, const shape *whole)
{
    /* Taken off the east edge, so that a path that ends on the 180th meridian does not wrap
     * round. */
    const double hair = 1e-9;
    for (size_t i = 0; i < whole->path_count; i++) {
        qb_bounds bounds = path_bounds(whole, &whole->paths[i]);
        if (bounds.east - bounds.west >= 360)
            bounds = (qb_bounds){
                .west = -180, .south = bounds.south, .east = 180, .north = bounds.north};
        include_cells(self, cell_at_unrolled(bounds.west, bounds.north),
                      cell_at_unrolled(fmax(bounds.west, bounds.east - hair), bounds.south));
    }
}

static void include_region(grid_extent *self, const region *shown)
{
    include_shape(self, &shown->shapes);
    if (!region_is_of_cells(shown))
        return;
    area_cover cover = {0};
    qb_cell around;
    if (area_enclose(&cover, region_area(shown, QB_MAX_DEPTH, RULE_OVERLAP), &around))
        include_cells(self, around, around);
    area_cover_free(&cover);
}

/* The extent of the queries, the shapes and the cells at `least_depth` or deeper. Cells that hold
 * others count only if `with_holders` is set. */
static grid_extent enclose(const plot *scene, uint64_t turn, unsigned least_depth,
                           bool with_holders)
{
    grid_extent self = {.turn = turn, .left = UINT64_MAX, .top = UINT64_MAX};
    for (size_t i = 0; i < scene->query_count; i++) {
        const plot_mark *each = &scene->queries[i];
        include_cells(&self, each->cell, each->kind == MARK_BOX ? each->other : each->cell);
        include_cells(&self, each->other, each->other);
    }
    include_shape(&self, &scene->shapes.paths);
    for (size_t i = 0; i < scene->cells.count; i++) {
        const plot_cell *item = &scene->cells.items[i];
        if (item->cell.depth >= least_depth && (with_holders || !item->holds_others))
            include_cells(&self, item->cell, item->cell);
    }
    return self;
}

static uint64_t longest_side(const grid_extent *self)
{
    return larger(self->right - self->left, self->bottom - self->top);
}

/* Counts only the cells that hold no others. */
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
static grid_extent enclose_most(const plot *scene, uint64_t turn)
{
    const unsigned median = median_depth(&scene->cells);
    const grid_extent all = enclose(scene, turn, 0, true);
    if (longest_side(&all) / MOST_CELLS_ACROSS <= last_index(QB_MAX_DEPTH - median))
        return all;
    const grid_extent deeper = enclose(scene, turn, median, false);
    const unsigned bits = bit_length(longest_side(&deeper)) + FAR_LARGER_LEVELS;
    return enclose(scene, turn, QB_MAX_DEPTH - (unsigned)smaller(bits, QB_MAX_DEPTH), false);
}

/* A region that only picks out rows is shown whole unless that would shrink them too much. */
static grid_extent enclose_with_region(const plot *scene, uint64_t turn)
{
    const grid_extent without = enclose_most(scene, turn);
    const bool is_empty = without.left > without.right;
    const region *shown = is_empty && !scene->region ? scene->outline : scene->region;
    if (!shown || (region_is_of_cells(shown) && !is_empty))
        return without;
    grid_extent with = without;
    include_region(&with, shown);
    return scene->is_region_a_query || is_empty || (scene->points > 0 && scene->cells.count == 1) ||
                   longest_side(&with) / MOST_SHRINKING <= longest_side(&without)
               ? with
               : without;
}

static bool has_crossing_query(const plot *scene)
{
    for (const plot_mark *each = scene->queries; each < scene->queries + scene->query_count; each++)
        if (each->wraps || (each->kind == MARK_BOX && each->cell.col > each->other.col))
            return true;
    return false;
}

static void widen(uint64_t *min, uint64_t *max, uint64_t margin)
{
    *min -= smaller(*min, margin);
    *max = add_saturating(*max, margin);
}

/* A little room all round, and more beside a thin strip. */
static void add_margins(grid_extent *self)
{
    const uint64_t width = self->right - self->left, height = self->bottom - self->top;
    const uint64_t longest = larger(width, height);
    widen(&self->left, &self->right, 1 + longest / (width < longest / 4 ? 8 : 25));
    widen(&self->top, &self->bottom, 1 + longest / (height < longest / 4 ? 8 : 25));
}

/* Widens a range to the edges of whole cells, and to as many cells as a diagram needs. */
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

/* Fits a plot's cells, queries and shapes. */
static grid_extent extent_choose(const plot *scene)
{
    grid_extent self = enclose_with_region(scene, 0);
    const grid_extent turned = enclose_with_region(scene, half_way);
    const uint64_t width = self.right - self.left, turned_width = turned.right - turned.left;
    /* A map is centred on the Pacific only if that makes it much narrower. */
    if (has_crossing_query(scene) ? turned_width < width
                                  : scene->is_on_map && turned_width < width / 3 * 2)
        self = turned;
    if (self.left > self.right || scene->curve_depth > 0 ||
        (scene->cells.count + scene->has_moves > 0 && scene->deepest <= WHOLE_GRID_DEPTH &&
         !scene->is_on_map)) {
        self = (grid_extent){.left = UINT64_MAX, .top = UINT64_MAX};
        include_cells(&self, scene->curve_block, scene->curve_block);
        return self;
    }
    add_margins(&self);
    if (plot_is_diagram(scene)) {
        widen_to_cells(&self.left, &self.right, plot_grid_depth(scene));
        widen_to_cells(&self.top, &self.bottom, plot_grid_depth(scene));
    }
    return self;
}

enum { FRAME_LEFT = 64, FRAME_SIZE = 800 };

/* Each cell of a diagram has this many pixels, while they fit. */
enum { DIAGRAM_CELL_SIZE = 40 };

view view_fit(const plot *scene)
{
    view self = {.shown = extent_choose(scene)};
    const double width = (double)(self.shown.right - self.shown.left) + 1;
    const double height = (double)(self.shown.bottom - self.shown.top) + 1;
    const double longest = fmax(width, height);
    const double cells = ldexp(longest, (int)plot_grid_depth(scene) - QB_MAX_DEPTH);
    /* Long labels and several queries need more room. */
    const bool is_simple = view_is_whole(&self) && scene->op && scene->query_count <= 1;
    const double least_size = DIAGRAM_CELLS * DIAGRAM_CELL_SIZE * (is_simple ? 1 : 1.5);
    const double size = plot_is_diagram(scene)
                            ? fmin(FRAME_SIZE, fmax(least_size, DIAGRAM_CELL_SIZE * cells))
                            : FRAME_SIZE;
    self.scale = size / longest;
    /* The latitudes beside a deep map have many decimals. */
    const double left = scene->is_on_map && height < 0x1p54 ? 2 * FRAME_LEFT : FRAME_LEFT;
    self.frame = (page_area){left, 0, width * self.scale, height * self.scale};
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
    return (page_area){self->frame.x +
                           distance_from(self->shown.left, left + self->shown.turn) * self->scale,
                       self->frame.y + distance_from(self->shown.top, top) * self->scale,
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
    const uint64_t left = cell.depth == 0 ? 0 : start_of(cell.col, cell.depth) + self->shown.turn;
    const uint64_t right = left | last_index(QB_MAX_DEPTH - cell.depth);
    const uint64_t top = start_of(cell.row, cell.depth), bottom = end_of(cell.row, cell.depth);
    if (left > self->shown.right || right < self->shown.left || top > self->shown.bottom ||
        bottom < self->shown.top)
        return false;
    const page_area frame = self->frame;
    const double x = fmax(distance_from(self->shown.left, left) * self->scale, -OVERHANG);
    const double y = fmax(distance_from(self->shown.top, top) * self->scale, -OVERHANG);
    *part = (page_area){
        frame.x + x, frame.y + y,
        fmin(((double)(right - self->shown.left) + 1) * self->scale, frame.width + OVERHANG) - x,
        fmin(((double)(bottom - self->shown.top) + 1) * self->scale, frame.height + OVERHANG) - y};
    return true;
}

qb_cell view_corner(const view *self, bool south_east, unsigned depth)
{
    const qb_cell corner = {south_east ? self->shown.bottom : self->shown.top,
                            (south_east ? self->shown.right : self->shown.left) - self->shown.turn,
                            QB_MAX_DEPTH};
    return cell_ancestor(corner, depth);
}

/* As a share of the map's side, from its north-west corner. */
static double share_at(const view *self, uint64_t origin, double pixels)
{
    return ldexp((double)origin + pixels / self->scale, -QB_MAX_DEPTH);
}

static double pixels_to(const view *self, uint64_t origin, double share)
{
    return (ldexp(share, QB_MAX_DEPTH) - (double)origin) * self->scale;
}

page_point view_project(const view *self, double lon, double lat)
{
    const double down = 0.5 - asinh(tan(lat * (PI / 180))) / (2 * PI);
    return (page_point){self->frame.x +
                            pixels_to(self, self->shown.left - self->shown.turn, (lon + 180) / 360),
                        self->frame.y + pixels_to(self, self->shown.top, down)};
}

double view_latitude(const view *self, double y)
{
    return latitude_at(share_at(self, self->shown.top, y - self->frame.y), 0);
}

qb_bounds view_bounds(const view *self, double margin)
{
    const uint64_t left = self->shown.left - self->shown.turn;
    return (qb_bounds){.west = longitude_at(share_at(self, left, -margin), 0),
                       .south = view_latitude(self, self->frame.y + self->frame.height + margin),
                       .east = longitude_at(share_at(self, left, self->frame.width + margin), 0),
                       .north = view_latitude(self, self->frame.y - margin)};
}

void svg_text(buffer *out, const char *class_name, page_point at, double size, span text)
{
    buffer_printf(out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\">", class_name,
                  at.x, at.y, size);
    xml_add_text(out, text);
    buffer_add(out, SPAN("</text>\n"));
}

void svg_note(buffer *out, double x, double y, phrase text)
{
    svg_text(out, "note", (page_point){x, y}, NOTE_SIZE, span_of(text.text));
}

void svg_rule(buffer *out, page_area across, bool is_column, double at, const char *class_name)
{
    buffer_printf(out, "<path class=\"%s\" d=\"M%.2f %.2f%c%.2f\"/>\n", class_name,
                  is_column ? at : across.x, is_column ? across.y : at, is_column ? 'v' : 'h',
                  is_column ? across.height : across.width);
}

const char *rule_class(uint64_t index, unsigned levels)
{
    const unsigned zeros = index == 0 ? levels : lowest_bit(index);
    return zeros + 1 >= levels                ? "level1"
           : zeros > 0 && zeros + 2 == levels ? "level2"
           : zeros > 0 && zeros + 3 == levels ? "level3"
                                              : "grid";
}

phrase svg_number(double value, int digits)
{
    const double size = fabs(value);
    if (!(size < 1e15) || (size != floor(size) && size < pow(10, digits) - 0.5))
        return phrase_of("%.*g", digits, value);
    return phrase_of("%s%s", value < 0 ? "-" : "", grouped((uint64_t)llround(size)).text);
}

phrase svg_last_digits(phrase text, size_t longest, size_t kept)
{
    phrase cut = {""};
    for (const char *at = text.text; *at;) {
        const size_t run = larger(1, strspn(at, "0123456789")), shown = run > longest ? kept : run;
        at += run;
        cut = phrase_of("%s%s%.*s", cut.text, shown < run ? ELLIPSIS : "", (int)shown, at - shown);
    }
    return cut;
}

double svg_width(span text)
{
    double width = 0;
    for (size_t i = 0; i < text.size; i++)
        if ((text.data[i] & 0xc0) != 0x80)
            width += text.data[i] & 0x80 ? 1 : is_digit(text.data[i]) ? 0.64 : 0.56;
    return width;
}

bool take_room(const canvas *page, page_area wanted)
{
    const page_area *taken = (const void *)page->taken->data;
    for (size_t i = 0; i < page->taken->size / sizeof *taken; i++)
        if (wanted.x < taken[i].x + taken[i].width && taken[i].x < wanted.x + wanted.width &&
            wanted.y < taken[i].y + taken[i].height && taken[i].y < wanted.y + wanted.height)
            return false;
    *(page_area *)buffer_push(page->taken, sizeof wanted) = wanted;
    return true;
}

bool draw_label(const canvas *page, const char *kind, page_area place, double size, phrase text)
{
    /* With a space beside it, so that 34 and 341 are never read as 34341. */
    const double ems = svg_width(span_of(text.text)) + 0.4;
    const page_point at = area_middle(place);
    size = fmin(size, (place.width - 0.5) / ems);
    const page_area room = {at.x - size * ems / 2, at.y - size / 2, size * ems, size};
    if (size < 7.5 || !take_room(page, room))
        return false;
    svg_text(page->out, kind, (page_point){at.x, at.y + size * 0.35}, size, span_of(text.text));
    return true;
}

void svg_panel(buffer *out, page_area place, const char *attributes)
{
    buffer_printf(out, "<path d=\"M%.2f %.2fh%.2fv%.2fh%.2fz\" %s/>\n", place.x, place.y,
                  place.width, place.height, -place.width, attributes);
}

double round_step(double least)
{
    const double unit = pow(10, floor(log10(least))), units = least / unit;
    return unit * (units <= 1 ? 1 : units <= 2 ? 2 : units <= 5 ? 5 : 10);
}
