/* A shape's edges are straight in longitude and latitude, so on the map they curve. Each is cut to
 * a window a little larger than the frame, and followed in steps of a few pixels. What lies beyond
 * the window is pressed onto its border, which keeps a polygon's inside as it was. Points that a
 * straight line would pass close to are then dropped, so the file's size follows the picture. */
#include "plot/canvas.h"

#include "region/region.h"
#include "text/memory.h"

#include <math.h>
#include <stdlib.h>

enum { WINDOW_MARGIN = 8, CURVE_STEP = 3, SHORT_STEP = 2, MOST_DROPPED = 48 };

/* libxml2 refuses an attribute of 10 MB. */
enum { LONGEST_ATTRIBUTE = 1 << 20 };

/* A speck is a whole path that is smaller than a pixel. */
typedef enum { INK_LINE = 1, INK_DOT = 2, INK_SPECK = 4 } ink_kind;

/* In pixels. */
static const double tolerance = 0.3;

typedef struct {
    double lon, lat;
} position;

typedef struct {
    const canvas *page;
    qb_bounds window;
    buffer trace;   /* of page_point: the path being drawn */
    uint8_t *inked; /* the ink_kinds on each pixel of the frame */
    size_t columns;
    buffer polygon, lines, dots, specks; /* path data */
} pen;

static position clamp_to_window(const qb_bounds *window, position at)
{
    return (position){fmin(fmax(at.lon, window->west), window->east),
                      fmin(fmax(at.lat, window->south), window->north)};
}

static void add_to_trace(pen *self, page_point at)
{
    const page_point *points = (const void *)self->trace.data;
    const size_t count = self->trace.size / sizeof at;
    if (count == 0 ||
        fabs(points[count - 1].x - at.x) + fabs(points[count - 1].y - at.y) > tolerance)
        *(page_point *)buffer_push(&self->trace, sizeof at) = at;
}

/* Both ends are in the window. */
static void trace_curve(pen *self, position from, position to)
{
    const view *shown = &self->page->view;
    const page_point start = view_project(shown, from.lon, from.lat);
    const page_point end = view_project(shown, to.lon, to.lat);
    const unsigned steps = from.lon == to.lon ? 0 : (unsigned)(fabs(end.y - start.y) / CURVE_STEP);
    for (unsigned step = 1; step < steps; step++) {
        const double y = start.y + (end.y - start.y) * step / steps;
        const double share = (view_latitude(shown, y) - from.lat) / (to.lat - from.lat);
        add_to_trace(self, (page_point){start.x + (end.x - start.x) * share, y});
    }
    add_to_trace(self, end);
}

/* The edge is split wherever it crosses the line of one of the window's sides. */
static void trace_edge(pen *self, position from, position to)
{
    const qb_bounds *window = &self->window;
    const double across = to.lon - from.lon, up = to.lat - from.lat;
    const double crossings[] = {across == 0 ? 1 : (window->west - from.lon) / across,
                                across == 0 ? 1 : (window->east - from.lon) / across,
                                up == 0 ? 1 : (window->south - from.lat) / up,
                                up == 0 ? 1 : (window->north - from.lat) / up};
    position at = clamp_to_window(window, from);
    for (double done = 0; done < 1;) {
        double next = 1;
        for (size_t i = 0; i < COUNT_OF(crossings); i++)
            if (crossings[i] > done)
                next = fmin(next, crossings[i]);
        const position reached =
            clamp_to_window(window, (position){from.lon + across * next, from.lat + up * next});
        trace_curve(self, at, reached);
        at = reached;
        done = next;
    }
}

/* Whether the segment between the first and last of some points passes close to them all. */
static bool is_straight(const page_point *first, const page_point *last)
{
    const double dx = last->x - first->x, dy = last->y - first->y, square = dx * dx + dy * dy;
    for (const page_point *at = first + 1; at < last; at++) {
        const double x = at->x - first->x, y = at->y - first->y;
        const double share = square == 0 ? 0 : fmin(fmax((x * dx + y * dy) / square, 0), 1);
        const double off_x = x - dx * share, off_y = y - dy * share;
        if (off_x * off_x + off_y * off_y > tolerance * tolerance)
            return false;
    }
    return true;
}

/* Marks a pixel, and tells whether it needed that. Those beyond the frame need nothing. */
static bool ink_pixel(pen *self, page_point at, ink_kind kind)
{
    const page_area frame = self->page->view.frame;
    const double x = at.x - frame.x, y = at.y - frame.y;
    if (x < -0.5 || y < -0.5 || x > frame.width + 0.5 || y > frame.height + 0.5)
        return false;
    uint8_t *pixel = &self->inked[(size_t)fmax(y, 0) * self->columns + (size_t)fmax(x, 0)];
    const bool is_new = !(*pixel & kind);
    *pixel |= (uint8_t)kind;
    return is_new;
}

static void add_dot(pen *self, page_point at, ink_kind kind)
{
    if (ink_pixel(self, at, kind))
        buffer_printf(kind == INK_DOT ? &self->dots : &self->specks, "M%.1f %.1fh0", at.x, at.y);
}

static void write_element(buffer *out, const char *attributes, buffer *data)
{
    if (data->size == 0)
        return;
    buffer_printf(out, "<path %sd=\"", attributes);
    buffer_add(out, buffer_span(data));
    buffer_add(out, SPAN("\"/>\n"));
    data->size = 0;
}

static const page_point *next_corner(const page_point *at, const page_point *last)
{
    const page_point *next = at + 1;
    while (next < last && next - at <= MOST_DROPPED && is_straight(at, next + 1))
        next++;
    return next;
}

static void write_ring(pen *self, const page_point *at, const page_point *last)
{
    buffer_printf(&self->polygon, "M%.1f %.1f", at->x, at->y);
    while (at < last) {
        at = next_corner(at, last);
        buffer_printf(&self->polygon, " %.1f %.1f", at->x, at->y);
    }
    buffer_add_byte(&self->polygon, 'z');
}

/* A track may wander over the same pixels for hours, so short steps onto old ink are left out. */
static void write_line(pen *self, const page_point *at, const page_point *last)
{
    bool is_pen_down = false;
    for (const page_point *next; at < last; at = next) {
        next = next_corner(at, last);
        if (!ink_pixel(self, *next, INK_LINE) &&
            hypot(next->x - at->x, next->y - at->y) < SHORT_STEP) {
            is_pen_down = false;
            continue;
        }
        if (self->lines.size > LONGEST_ATTRIBUTE)
            write_element(self->page->out, "fill=\"none\" ", &self->lines);
        if (!is_pen_down || self->lines.size == 0)
            buffer_printf(&self->lines, "M%.1f %.1f", at->x, at->y);
        buffer_printf(&self->lines, " %.1f %.1f", next->x, next->y);
        is_pen_down = true;
    }
}

/* One copy of a path, moved east by some degrees. */
static void add_path(pen *self, const shape *whole, const shape_path *path, qb_bounds bounds,
                     double shift)
{
    const view *shown = &self->page->view;
    const page_point corner = view_project(shown, bounds.west + shift, bounds.north);
    const page_point opposite = view_project(shown, bounds.east + shift, bounds.south);
    if (path->kind != PATH_POINTS && opposite.x - corner.x < 1 && opposite.y - corner.y < 1) {
        add_dot(self, corner, INK_SPECK);
        return;
    }
    self->trace.size = 0;
    position from = {0};
    for (size_t i = 0; i < path->count; i++) {
        const shape_point point = whole->points[path->first + i];
        const position to = {shape_point_unrolled(point) + shift, point.lat};
        if (path->kind == PATH_POINTS) {
            add_dot(self, view_project(shown, to.lon, to.lat), INK_DOT);
        } else if (i == 0) {
            from = clamp_to_window(&self->window, to);
            add_to_trace(self, view_project(shown, from.lon, from.lat));
        } else {
            trace_edge(self, from, to);
        }
        from = to;
    }
    const page_point *first = (const void *)self->trace.data;
    if (path->kind != PATH_POINTS)
        (path_is_ring(path) ? write_ring : write_line)(
            self, first, first + self->trace.size / sizeof *first - 1);
}

/* The map repeats east and west, so a path may show more than once. */
static void add_copies(pen *self, const shape *whole, const shape_path *path)
{
    const qb_bounds bounds = path_bounds(whole, path), *window = &self->window;
    if (bounds.south > window->north || bounds.north < window->south)
        return;
    for (int turns = (int)ceil((window->west - bounds.east) / 360);
         bounds.west + 360.0 * turns <= window->east; turns++)
        add_path(self, whole, path, bounds, 360.0 * turns);
}

/* Polygons may overlap, so each has an element of its own for the even-odd rule to work on. */
static void write_shape(pen *self, const shape *whole)
{
    for (size_t i = 0; i < whole->path_count; i++) {
        if (whole->paths[i].kind == PATH_FIRST_RING)
            write_element(self->page->out, "", &self->polygon);
        add_copies(self, whole, &whole->paths[i]);
    }
}

/* Draws a region of cells as its compact cover, at a depth where a cell is under a pixel. */
static void write_cells(pen *self, const region *cells)
{
    const view *shown = &self->page->view;
    const double depth = fmin(ceil(QB_MAX_DEPTH + log2(shown->scale)), QB_MAX_DEPTH);
    area_cover cover = {0};
    cell_columns found;
    area_cover_begin(&cover, region_area(cells, (unsigned)depth, RULE_OVERLAP));
    for (size_t count = BATCH_ROWS; count == BATCH_ROWS;) {
        count = area_cover_next_compact(&cover, &found, 0);
        for (size_t i = 0; i < count; i++) {
            page_area place;
            if (view_clip_cell(shown, cell_at(&found, i), &place))
                buffer_printf(&self->polygon, "M%.1f %.1fh%.1fv%.1fh%.1fz", place.x, place.y,
                              place.width, place.height, -place.width);
        }
    }
    area_cover_free(&cover);
}

/* A region, or with NULL the queries' shapes. */
static void define_paths(const canvas *page, const char *id, const region *drawn)
{
    const page_area frame = page->view.frame;
    pen self = {.page = page,
                .window = view_bounds(&page->view, WINDOW_MARGIN),
                .columns = (size_t)frame.width + 2};
    self.inked = allocate(self.columns * ((size_t)frame.height + 2), sizeof *self.inked);
    buffer_printf(page->out, "<defs><g id=\"%s\" fill-rule=\"evenodd\">\n", id);
    if (drawn && region_is_of_cells(drawn))
        write_cells(&self, drawn);
    else if (view_has_degrees(&page->view))
        write_shape(&self, drawn ? &drawn->shapes : &page->scene->shapes.paths);
    write_element(page->out, "", &self.polygon);
    write_element(page->out, "fill=\"none\" ", &self.lines);
    write_element(page->out, "", &self.specks);
    write_element(page->out, "class=\"dots\" ", &self.dots);
    buffer_add(page->out, SPAN("</g></defs>\n"));
    buffer_free(&self.trace);
    buffer_free(&self.polygon);
    buffer_free(&self.lines);
    buffer_free(&self.specks);
    buffer_free(&self.dots);
    free(self.inked);
}

static void use_paths(const canvas *page, const char *id, const char *class_name)
{
    buffer_printf(page->out, "<use href=\"#%s\" class=\"%s\" clip-path=\"url(#frame)\"/>\n", id,
                  class_name);
}

void draw_land(const canvas *page)
{
    if (!page->scene->outline)
        return;
    define_paths(page, "outline", page->scene->outline);
    use_paths(page, "outline", "land");
}

void draw_shapes(const canvas *page)
{
    const plot *scene = page->scene;
    if (scene->outline)
        use_paths(page, "outline", "border");
    if (scene->region) {
        define_paths(page, "region", scene->region);
        use_paths(page, "region", "shape");
    }
    if (scene->shapes.kept > 0) {
        define_paths(page, "shapes", NULL);
        use_paths(page, "shapes", "shape");
    }
}
