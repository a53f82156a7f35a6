/* What a list of edges says about a cell or a point. */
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

uint32_t outline_clip(const outline *self, edge_list list, const qb_bounds *reach,
                      edges_to_keep keep, edge_lists *out)
{
    const qb_bounds box = *reach;
    for (edge_group group; take_group(self, &list, &group);) {
        if ((keep == KEEP_FOR_CENTER && group.kind == EDGE_OF_LINE) ||
            (keep == KEEP_FOR_INSIDE && group.kind != EDGE_OF_RING))
            continue;
        uint32_t *header = out->words + out->size, *end = header + 1;
        const bool interior_only = group.kind == EDGE_OF_RING && keep != KEEP_FOR_POINTS_TOO;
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
