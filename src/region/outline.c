/* Turns a shape into edges, and clips and queries the lists of them. What lies past the 180th
 * meridian is moved back onto the map, so an edge that crosses it appears twice. */
#include "region/outline.h"

#include "region/edge.h"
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

qb_box outline_box(const outline *self, unsigned depth)
{
    qb_cell first = {0}, last = {0};
    qb_cell_from_point(self->bounds.west, self->bounds.north, depth, &first);
    qb_cell_from_point(self->bounds.east, self->bounds.south, depth, &last);
    return (qb_box){first.row, first.col, last.row, last.col, (uint8_t)depth};
}

/* What a list of edges says about a cell or a point. */

typedef struct {
    const uint32_t *numbers;
    size_t count;
    bool holds_corner;
    edge_kind kind;
    uint32_t feature;
} edge_group;

static inline bool take_group(const outline *self, edge_list *list, edge_group *group)
{
    if (list->start == list->end)
        return false;
    const uint32_t header = *list->start, *numbers = list->start + 1;
    const edge *first = &self->edges[*numbers];
    *group = (edge_group){numbers, header / 2, header % 2, first->kind, first->feature};
    list->start = numbers + group->count;
    return true;
}

/* Whether `to` is inside the group's polygon, once it is nudged off any edge as edge.h describes.
 */
static inline bool group_encloses(const outline *self, const edge_group *group, lon_lat corner,
                                  lon_lat to)
{
    if (group->kind != EDGE_OF_RING)
        return false;
    bool is_inside = group->holds_corner;
    if (to.x != corner.x || to.y != corner.y)
        for (size_t i = 0; i < group->count; i++)
            is_inside ^= edge_crosses_path(&self->edges[group->numbers[i]], corner, to);
    return is_inside;
}

static lon_lat north_west(const qb_bounds *box)
{
    return (lon_lat){box->west, box->north};
}

static bool is_needed(const edge_group *group, edges_to_keep keep)
{
    return !(keep == KEEP_FOR_CENTER && group->kind == EDGE_OF_LINE) &&
           !(keep == KEEP_FOR_INSIDE && group->kind != EDGE_OF_RING);
}

static bool needs_only_interior(const edge_group *group, edges_to_keep keep)
{
    return group->kind == EDGE_OF_RING && keep != KEEP_FOR_POINTS_TOO;
}

uint32_t outline_clip(const outline *self, edge_list list, const qb_bounds *reach,
                      edges_to_keep keep, edge_lists *out)
{
    const qb_bounds box = *reach;
    for (edge_group group; take_group(self, &list, &group);) {
        if (!is_needed(&group, keep))
            continue;
        uint32_t *header = out->words + out->size, *end = header + 1;
        const bool interior_only = needs_only_interior(&group, keep);
        for (size_t i = 0; i < group.count; i++) {
            const edge *each = &self->edges[group.numbers[i]];
            *end = group.numbers[i];
            end += interior_only ? edge_meets_interior(each, &box) : edge_meets_owned(each, &box);
        }
        const size_t kept = (size_t)(end - header) - 1;
        const bool is_inside = group_encloses(self, &group, list.corner, north_west(&box));
        if (kept == 0 && is_inside)
            return group.feature;
        *header = (uint32_t)(2 * kept + is_inside);
        out->size += kept + (kept > 0);
    }
    return NO_FEATURE;
}

/* Adds each edge's number to the quarters that it meets. Returns those whose corner is inside. */
static inline unsigned split_group(const outline *self, const edge_group *group,
                                   const quarter_lines *lines, bool interior_only,
                                   uint32_t *ends[4])
{
    /* The edges of a long list are mostly far smaller than its cell. */
    const bool is_long = group->count > 12;
    unsigned inside = group->holds_corner ? 15 : 0;
    for (size_t i = 0; i < group->count; i++) {
        const uint32_t number = group->numbers[i];
        const unsigned only = is_long ? edge_only_quarter(&self->edges[number], lines) : 4;
        if (only < 4) {
            *ends[only]++ = number;
            continue;
        }
        const edge_quarters found = edge_quarters_of(&self->edges[number], lines, interior_only);
        inside ^= found.crossed;
#pragma GCC unroll 4
        for (unsigned quarter = 0; quarter < 4; quarter++) {
            *ends[quarter] = number;
            ends[quarter] += found.met >> quarter & 1;
        }
    }
    return group->kind == EDGE_OF_RING ? inside : 0;
}

void outline_split(const outline *self, edge_list list, const qb_bounds *reach, lon_lat centre,
                   edges_to_keep keep, edge_lists *out, clipped_list quarters[4])
{
    const quarter_lines lines = {{reach->west, centre.x, reach->east},
                                 {reach->north, centre.y, reach->south}};
    const size_t size = (size_t)(list.end - list.start);
    for (unsigned quarter = 0; quarter < 4; quarter++, out->size += size)
        quarters[quarter] = (clipped_list){out->size, out->size, NO_FEATURE};
    for (edge_group group; take_group(self, &list, &group);) {
        if (!is_needed(&group, keep))
            continue;
        uint32_t *ends[4];
        for (unsigned quarter = 0; quarter < 4; quarter++)
            ends[quarter] = out->words + quarters[quarter].end + 1;
        const unsigned inside =
            split_group(self, &group, &lines, needs_only_interior(&group, keep), ends);
#pragma GCC unroll 4
        for (unsigned quarter = 0; quarter < 4; quarter++) {
            clipped_list *into = &quarters[quarter];
            uint32_t *header = out->words + into->end;
            const uint32_t kept = (uint32_t)(ends[quarter] - header) - 1;
            const uint32_t is_inside = inside >> quarter & 1, is_open = into->whole == NO_FEATURE;
            *header = 2 * kept + is_inside;
            /* Arithmetic in place of branches, since which quarters are met cannot be predicted. */
            into->end += (size_t)(is_open & (kept > 0)) * (kept + 1);
            into->whole -= (is_open & is_inside & (kept == 0)) * (NO_FEATURE - group.feature);
        }
    }
}

/* Whether the point is in or on the group's polygon, or on its line. */
static inline bool group_holds(const outline *self, const edge_group *group, lon_lat corner,
                               lon_lat point)
{
    bool is_unsure = group->kind != EDGE_OF_RING, is_inside = group->holds_corner;
    for (size_t i = 0; !is_unsure && i < group->count; i++)
        is_inside ^=
            edge_surely_crosses_path(&self->edges[group->numbers[i]], corner, point, &is_unsure);
    if (!is_unsure)
        return is_inside;
    for (size_t i = 0; i < group->count; i++)
        if (edge_holds(&self->edges[group->numbers[i]], point))
            return true;
    return group_encloses(self, group, corner, point);
}

uint32_t outline_first_at(const outline *self, edge_list list, lon_lat point, bool polygons_only)
{
    for (edge_group group; take_group(self, &list, &group);)
        if (!(polygons_only && group.kind == EDGE_OF_LINE) &&
            group_holds(self, &group, list.corner, point))
            return group.feature;
    return NO_FEATURE;
}

static uint32_t first_overlapping(const outline *self, edge_list list, const qb_bounds *reach)
{
    for (edge_group group; take_group(self, &list, &group);) {
        for (size_t i = 0; i < group.count; i++) {
            const edge *each = &self->edges[group.numbers[i]];
            if (group.kind == EDGE_OF_RING ? edge_meets_interior(each, reach)
                                           : edge_meets_owned(each, reach))
                return group.feature;
        }
        if (group_encloses(self, &group, list.corner, north_west(reach)))
            return group.feature;
    }
    return NO_FEATURE;
}

static uint32_t first_around(const outline *self, edge_list list, qb_bounds bounds)
{
    if (bounds.north == 90 || bounds.south == -90) {
        qb_bounds map = {0};
        qb_cell_to_bounds((qb_cell){0}, &map);
        bounds.north = fmin(bounds.north, map.north);
        bounds.south = fmax(bounds.south, map.south);
    }
    for (edge_group group; take_group(self, &list, &group);)
        if (group_encloses(self, &group, list.corner, north_west(&bounds)) &&
            edges_cancel(self->edges, group.numbers, group.count, &bounds))
            return group.feature;
    return NO_FEATURE;
}

uint32_t outline_first_taking(const outline *self, edge_list list, const qb_bounds *reach,
                              lon_lat centre, cover_rule rule)
{
    if (rule == RULE_CENTER)
        return outline_first_at(self, list, centre, true);
    return rule == RULE_INSIDE ? first_around(self, list, *reach)
                               : first_overlapping(self, list, reach);
}

qb_bounds cell_reach(qb_cell cell)
{
    qb_bounds reach = {0};
    qb_cell_to_bounds(cell, &reach);
    if (cell.row == 0)
        reach.north = 90;
    if (cell.row + 1 == UINT64_C(1) << cell.depth)
        reach.south = -90;
    return reach;
}
