/* A shape as edges, and the lists of them that go down the tree of cells.
 *
 * A cell's list has only the edges that meet it, in a group for each polygon or line, in order of
 * feature. A polygon's group also says whether the cell's north-west corner is inside it, which
 * changes once for each edge that is crossed on the way from the parent's corner. A polygon with
 * no edge left in a cell holds all of it or none, so work is done only along the outline. */
#ifndef REGION_OUTLINE_H
#define REGION_OUTLINE_H

#include "core/cell.h"
#include "region/edge.h"
#include "region/shape.h"

/* When a cover takes a cell. */
typedef enum {
    RULE_OVERLAP, /* a polygon meets its interior, or it owns a point of a line or a point */
    RULE_CENTER,  /* its centre is in or on a polygon */
    RULE_INSIDE,  /* its bounds lie within one polygon */
    RULE_EXACT,   /* it is itself one of a region's cells; no cover takes this rule */
} cover_rule;

/* The number of rules that a cover can have. */
enum { RULE_COUNT = RULE_INSIDE + 1 };

/* Above every feature, so that the first of two is always the lesser. */
#define NO_FEATURE UINT32_MAX

/* Groups, each a header and then the numbers of its edges. The header is twice their count, plus
 * one if the corner is inside. */
typedef struct {
    uint32_t *words;
    size_t size, capacity;
} edge_lists;

/* One cell's list. */
typedef struct {
    const uint32_t *start, *end;
    lon_lat corner;
} edge_list;

/* A zeroed outline is empty. Once it is set, any thread may read it. */
typedef struct {
    edge *edges;
    size_t edge_count, edge_capacity;
    edge_lists all;
    qb_bounds bounds; /* within the world */
} outline;

/* Keeps the memory that it has. The shape is normalized. */
void outline_set(outline *self, const shape *from);
void outline_free(outline *self);

/* From the cell that owns its north-west corner to the one that owns its south-east corner. */
qb_box outline_box(const outline *self, unsigned depth);

/* The list from which any cell's can be made. Its corner is north of the pole. */
static inline edge_list outline_list(const outline *self)
{
    return (edge_list){self->all.words, self->all.words + self->all.size, {-180, 91}};
}

void edge_lists_reserve(edge_lists *self, size_t extra);

/* Which edges a list needs: those that matter under one rule, or those that any question might. */
typedef enum {
    KEEP_FOR_OVERLAP = RULE_OVERLAP,
    KEEP_FOR_CENTER = RULE_CENTER,
    KEEP_FOR_INSIDE = RULE_INSIDE,
    KEEP_FOR_POINTS_TOO,
} edges_to_keep;

/* Appends the list of a cell within the given list's, up to the first feature that holds the whole
 * cell, which it returns. `out` must have room for as many words as the given list has. */
uint32_t outline_clip(const outline *self, edge_list list, const qb_bounds *reach,
                      edges_to_keep keep, edge_lists *out);

/* What outline_clip gives for one cell. */
typedef struct {
    size_t start, end; /* among the words of `out` */
    uint32_t whole;
} clipped_list;

/* The same for each quarter of the list's own cell, in one pass. `out` must have room for four
 * times as many words, and the lists are left with gaps between them. */
void outline_split(const outline *self, edge_list list, const qb_bounds *reach, lon_lat centre,
                   edges_to_keep keep, edge_lists *out, clipped_list quarters[4]);

/* The first feature in a list that holds a point, or takes a cell, that is within the list's. */
uint32_t outline_first_at(const outline *self, edge_list list, lon_lat point, bool polygons_only);
uint32_t outline_first_taking(const outline *self, edge_list list, const qb_bounds *reach,
                              lon_lat centre, cover_rule rule);

/* The points that belong to a cell: its bounds, and in the edge rows on to the pole. */
qb_bounds cell_reach(qb_cell cell);

/* Quarters are numbered in Z order. */
static inline qb_bounds reach_of_quarter(const qb_bounds *reach, lon_lat centre, unsigned quarter)
{
    return (qb_bounds){.west = quarter & 1 ? centre.x : reach->west,
                       .south = quarter & 2 ? reach->south : centre.y,
                       .east = quarter & 1 ? reach->east : centre.x,
                       .north = quarter & 2 ? centre.y : reach->north};
}

#endif
