/* Turns a shape into edges. What lies past the 180th meridian is moved back onto the map, so an
 * edge that crosses it appears twice. */
#include "region/outline.h"

#include "text/memory.h"

#include <stdlib.h>

static const qb_bounds world = {-180, -90, 180, 90};

void outline_free(outline *self)
{
    free(self->edges);
    free(self->all.words);
    *self = (outline){0};
}

void edge_lists_reserve(edge_lists *self, size_t extra)
{
    if (self->capacity - self->size > extra)
        return;
    self->capacity = 2 * self->size + extra + 64;
    self->words = reallocate(self->words, self->capacity, sizeof *self->words);
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

/* Where a point is when the map shows the given turn, and what rounding lost of that. */
static lon_lat move_point(shape_point point, int32_t turn, double *error)
{
    const double shift = 360.0 * (point.turns - turn), x = point.lon + shift;
    *error = point.lon - (x - shift);
    return (lon_lat){x, point.lat};
}

static void add_edge(outline *self, shape_point from, shape_point to, int32_t turn,
                     const shape_path *path)
{
    double from_error, to_error;
    const lon_lat a = move_point(from, turn, &from_error), b = move_point(to, turn, &to_error);
    const edge_kind kind = path_is_ring(path) ? EDGE_OF_RING : EDGE_OF_LINE;
    if (kind == EDGE_OF_RING && a.x == b.x && a.y == b.y)
        return;
    if (self->edge_count == self->edge_capacity) {
        /* A group's header has 31 bits for its count. */
        if (self->edge_count >= INT32_MAX / 2)
            memory_exhausted();
        self->edge_capacity = 2 * self->edge_capacity + 16;
        self->edges = reallocate(self->edges, self->edge_capacity, sizeof *self->edges);
    }
    const bool is_forward = a.x < b.x || (a.x == b.x && a.y <= b.y);
    self->edges[self->edge_count++] =
        is_forward ? (edge){a, b, to_error - from_error, path->feature, kind}
                   : (edge){b, a, from_error - to_error, path->feature, kind};
}

typedef struct {
    int32_t first, last;
} turn_range;

static const turn_range every_turn = {INT32_MIN, INT32_MAX};

static void add_path(outline *self, const shape *from, const shape_path *path, turn_range wanted)
{
    const shape_point *points = from->points + path->first;
    const size_t step = path->kind != PATH_POINTS;
    for (size_t i = 0; i + step < path->count; i++) {
        const shape_point a = points[i], b = points[i + step];
        const int32_t last = a.turns > b.turns ? a.turns : b.turns;
        for (int32_t turn = a.turns + b.turns - last; turn <= last; turn++)
            if (turn >= wanted.first && turn <= wanted.last)
                add_edge(self, a, b, turn, path);
    }
}

/* Makes a group of the edges from `first` on, if there are any, and returns its numbers. */
static const uint32_t *add_group(outline *self, size_t first)
{
    const size_t count = self->edge_count - first;
    edge_lists_reserve(&self->all, count + 1);
    uint32_t *header = self->all.words + self->all.size;
    *header = (uint32_t)(2 * count);
    for (size_t i = 0; i < count; i++)
        header[i + 1] = (uint32_t)(first + i);
    self->all.size += count + (count > 0);
    return header + 1;
}

static bool has_area(const outline *self, const uint32_t *numbers, size_t count)
{
    if (!edges_cancel(self->edges, numbers, count, &world))
        return true;
    bool is_inside = false;
    for (size_t i = 0; i < count; i++)
        is_inside ^= edge_crosses_path(&self->edges[numbers[i]], outline_list(self).corner,
                                       (lon_lat){world.west, world.north});
    return is_inside;
}

static void add_rings(outline *self, const shape *from, const shape_path *rings, size_t count,
                      turn_range wanted)
{
    const size_t first = self->edge_count;
    for (size_t i = 0; i < count; i++)
        add_path(self, from, &rings[i], wanted);
    if (has_area(self, add_group(self, first), self->edge_count - first))
        return;
    for (size_t i = first; i < self->edge_count; i++)
        self->edges[i].kind = EDGE_OF_FLAT_RING;
    /* Rings leave out edges of no length, but a ring may be nothing else. */
    const shape_point point = from->points[rings->first];
    if (self->edge_count == first && point.turns >= wanted.first && point.turns <= wanted.last) {
        add_edge(self, point, point, point.turns,
                 &(shape_path){.kind = PATH_POINTS, .feature = rings->feature});
        self->edges[first].kind = EDGE_OF_FLAT_RING;
        add_group(self, first);
    }
}

/* A polygon's turns make one group, so that a hole may be written on either side of the meridian.
 * But one that is wider than the world would then cancel itself where it overlaps. */
static void add_polygon(outline *self, const shape *from, const shape_path *rings, size_t count)
{
    turn_range turns = {INT32_MAX, INT32_MIN};
    double widest = 0;
    for (const shape_path *ring = rings; ring < rings + count; ring++) {
        double west = INFINITY, east = -INFINITY;
        for (size_t i = 0; i < ring->count; i++) {
            const shape_point point = from->points[ring->first + i];
            west = lesser(west, shape_point_unrolled(point));
            east = greater(east, shape_point_unrolled(point));
            turns.first = point.turns < turns.first ? point.turns : turns.first;
            turns.last = point.turns > turns.last ? point.turns : turns.last;
        }
        widest = greater(widest, east - west);
    }
    if (widest <= 360)
        add_rings(self, from, rings, count, every_turn);
    for (int32_t turn = turns.first; widest > 360 && turn <= turns.last; turn++)
        add_rings(self, from, rings, count, (turn_range){turn, turn});
}

static qb_bounds find_bounds(const outline *self)
{
    qb_bounds bounds = {world.east, world.north, world.west, world.south};
    for (size_t i = 0; i < self->edge_count; i++) {
        const edge *each = &self->edges[i];
        bounds =
            (qb_bounds){lesser(bounds.west, each->start.x), lesser(bounds.south, edge_south(each)),
                        greater(bounds.east, each->end.x), greater(bounds.north, edge_north(each))};
    }
    bounds.west = greater(bounds.west, world.west);
    bounds.east = lesser(bounds.east, world.east);
    return bounds;
}

void outline_set(outline *self, const shape *from)
{
    self->edge_count = self->all.size = 0;
    edge_lists_reserve(&self->all, 0);
    for (size_t i = 0, count; i < from->path_count; i += count) {
        const shape_path *path = &from->paths[i];
        for (count = 1; i + count < from->path_count && path[count].kind == PATH_OTHER_RING;)
            count++;
        const size_t first = self->edge_count;
        if (path_is_ring(path)) {
            add_polygon(self, from, path, count);
        } else {
            add_path(self, from, path, every_turn);
            add_group(self, first);
        }
    }
    self->bounds = self->edge_count > 0 ? find_bounds(self) : world;
}
