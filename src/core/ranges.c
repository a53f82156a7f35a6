/* The runs of Z-order indexes in a box.
 *
 * Between one run and the next is a gap of indexes outside the box. To give at most n runs with the
 * fewest extra cells, the n - 1 widest gaps are kept and the others are filled in.
 *
 * A box can have too many gaps to list, so they are counted by kind. Each gap lies between the two
 * halves of one node (see core/walk.h), and all nodes of one level and kind have gaps of the same
 * width. Sorting those kinds gives the `threshold`, the width of the narrowest gap to keep. Gaps of
 * exactly that width are "ties", and only the first `ties_left` of them are kept.
 *
 * The walk then enters only the nodes that have a gap to keep somewhere inside. */
#include "core/walk.h"

/* A level has at most three kinds of node on each axis. */
enum { MAX_GAP_KINDS = 2 * QB_MAX_DEPTH * 9 };

typedef struct {
    qb_index width;
    uint64_t count;
    uint8_t level, edges;
} gap_kind;

/* The Z-order indexes of a box's north-west and south-east cells. */
typedef struct {
    uint128 first, last;
    bool crosses;
} box_corners;

/* The bits of an index that a node's row edge and column edge decide, of those in `wanted`. */
static uint128 bits_at_edges(const box_corners *corners, unsigned edges, unsigned wanted)
{
    const uint128 cols = UINT128_MAX / 3;
    const bool has_col = edges & wanted && !(corners->crosses && (edges & AT_BOTH) == AT_BOTH);
    return (has_col ? cols : 0) | (edges >> ROW_EDGES_SHIFT & wanted ? ~cols : 0);
}

/* From the box's last index in a node's low half to its first in the high half. */
static uint128 gap_between_halves(const box_corners *corners, unsigned level, node_halves halves)
{
    const uint128 within_half = ((uint128)1 << (level - 1)) - 1;
    const uint128 after_last = ~corners->last & bits_at_edges(corners, halves.low, AT_MAX);
    const uint128 before_first = corners->first & bits_at_edges(corners, halves.high, AT_MIN);
    return (after_last & within_half) + (before_first & within_half);
}

/* Lists the gaps, widest first, and marks the kinds of node that each level has. */
static size_t list_gaps(const qb_walk *walk, gap_kind *gaps, uint16_t *present)
{
    const qb_box *box = &walk->box;
    const box_corners corners = {interleave(box->row_min, box->col_min),
                                 interleave(box->row_max, box->col_max),
                                 box->col_min > box->col_max};
    census nodes = census_of_top();
    size_t count = 0;
    for (unsigned level = walk->top; level > 0; level--) {
        present[level] = (uint16_t)nodes.kinds;
        for (unsigned left = census_restart(&nodes); left != 0; left &= left - 1) {
            const unsigned edges = (unsigned)__builtin_ctz(left);
            const node_halves halves = halves_of(box, level, edges);
            const uint64_t alike = census_split(&nodes, edges, halves);
            if (halves.low == NO_NODE || halves.high == NO_NODE)
                continue;
            const uint128 width = gap_between_halves(&corners, level, halves);
            if (width == 0)
                continue;
            size_t place = count++;
            for (; place > 0 && index_value(gaps[place - 1].width) < width; place--)
                gaps[place] = gaps[place - 1];
            gaps[place] = (gap_kind){index_of(width), alike, (uint8_t)level, (uint8_t)edges};
        }
    }
    return count;
}

/* Keeps gaps, widest first, until there are `limit` runs. A limit of 0 keeps them all. */
static void choose_threshold(qb_ranges *ranges, const gap_kind *gaps, size_t kinds, uint64_t limit)
{
    uint64_t runs = 1;
    uint64_t runs_without_ties = 1;
    for (size_t i = 0; i < kinds; i++) {
        if (i > 0 && index_value(gaps[i].width) != index_value(gaps[i - 1].width))
            runs_without_ties = runs;
        runs = add_saturating(runs, gaps[i].count);
        if (limit != 0 && runs >= limit) {
            ranges->threshold = gaps[i].width;
            ranges->ties_left = limit - runs_without_ties;
            runs = limit;
            break;
        }
    }
    ranges->total = runs;
}

/* Marks the nodes with a gap to keep between their halves, and then those above them. */
static void mark_nodes_to_enter(qb_ranges *ranges, const gap_kind *gaps, size_t kinds,
                                const uint16_t *present)
{
    const qb_box *box = &ranges->walk.box;
    const uint128 threshold = index_value(ranges->threshold);
    for (size_t i = 0; i < kinds && index_value(gaps[i].width) >= threshold; i++) {
        uint16_t *marks =
            index_value(gaps[i].width) > threshold ? ranges->has_wider : ranges->has_tie;
        marks[gaps[i].level] |= (uint16_t)(1U << gaps[i].edges);
    }
    for (unsigned level = 2; level <= ranges->walk.top; level++) {
        const unsigned wider = ranges->has_wider[level - 1], ties = ranges->has_tie[level - 1];
        for (unsigned left = wider | ties ? present[level] : 0; left != 0; left &= left - 1) {
            const unsigned edges = (unsigned)__builtin_ctz(left);
            const unsigned halves =
                1U << node_half(box, level, edges, 0) | 1U << node_half(box, level, edges, 1);
            ranges->has_wider[level] |= (uint16_t)(wider & halves ? 1U << edges : 0);
            ranges->has_tie[level] |= (uint16_t)(ties & halves ? 1U << edges : 0);
        }
    }
}

/* Goes down to a node with no gap to keep, and gives the box's first and last index in it. */
static void find_piece(qb_ranges *ranges, uint128 *first, uint128 *last)
{
    qb_walk *walk = &ranges->walk;
    for (;; walk_descend(walk)) {
        const unsigned ties = ranges->ties_left > 0 ? ranges->has_tie[walk->level] : 0;
        if (((ranges->has_wider[walk->level] | ties) >> walk->edges[walk->level] & 1) == 0)
            break;
    }
    const qb_box held = node_extent(&walk->box, walk->level, walk->edges[walk->level]);
    *first = interleave(walk->row | held.row_min, walk->col | held.col_min);
    *last = interleave(walk->row | held.row_max, walk->col | held.col_max);
}

qb_status qb_ranges_begin(qb_ranges *ranges, qb_box box, uint64_t max_ranges)
{
    qb_walk walk;
    const qb_status status = walk_begin(&walk, box);
    if (status != QB_OK)
        return status;
    *ranges = (qb_ranges){.walk = walk};
    gap_kind gaps[MAX_GAP_KINDS];
    uint16_t present[2 * QB_MAX_DEPTH + 1] = {0};
    const size_t kinds = list_gaps(&walk, gaps, present);
    choose_threshold(ranges, gaps, kinds, max_ranges);
    mark_nodes_to_enter(ranges, gaps, kinds, present);
    return QB_OK;
}

bool qb_ranges_next(qb_ranges *ranges, qb_index *first, qb_index *last)
{
    if (ranges->walk.done)
        return false;
    const uint128 threshold = index_value(ranges->threshold);
    uint128 start, end;
    find_piece(ranges, &start, &end);
    for (walk_advance(&ranges->walk); !ranges->walk.done; walk_advance(&ranges->walk)) {
        uint128 next_start, next_end;
        find_piece(ranges, &next_start, &next_end);
        const uint128 gap = next_start - end - 1;
        if (gap > threshold)
            break;
        if (gap == threshold && ranges->ties_left > 0) {
            ranges->ties_left--;
            break;
        }
        end = next_end;
    }
    *first = index_of(start);
    *last = index_of(end);
    return true;
}
