#include "plot/draw/view.h"

#include "core/mercator.h"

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
static double share_at(const view *self, uint64_t edge, double pixels)
{
    return ldexp((double)edge + pixels / self->scale, -QB_MAX_DEPTH);
}

static double pixels_to(const view *self, uint64_t edge, double share)
{
    return (ldexp(share, QB_MAX_DEPTH) - (double)edge) * self->scale;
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
