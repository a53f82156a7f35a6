/* What a list of edges says about a cell or a point. */
#include "region/edge_quarters.h"
#include "region/outline.h"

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

/* For the point that stands for `to`, which is on no edge. */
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
            /* As sums, since which quarters are met cannot be predicted. */
            into->end += (size_t)(is_open & (kept > 0)) * (kept + 1);
            into->whole -= (is_open & is_inside & (kept == 0)) * (NO_FEATURE - group.feature);
        }
    }
}

uint32_t outline_first_at(const outline *self, edge_list list, lon_lat point, bool polygons_only)
{
    for (edge_group group; take_group(self, &list, &group);) {
        if (polygons_only && group.kind == EDGE_OF_LINE)
            continue;
        for (size_t i = 0; i < group.count; i++)
            if (edge_holds(&self->edges[group.numbers[i]], point))
                return group.feature;
        if (group_encloses(self, &group, list.corner, point))
            return group.feature;
    }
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
