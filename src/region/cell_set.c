#include "region/cell_set.h"

#include "text/memory.h"

#include <stdlib.h>

void cell_set_free(cell_set *self)
{
    free(self->pieces);
    free(self->first_features);
    free(self->nested_cells);
    *self = (cell_set){0};
}

static void add_piece(cell_set *self, index_run run, uint32_t feature)
{
    if (self->count == UINT32_MAX)
        memory_exhausted();
    self->pieces = grow_by_one(self->pieces, self->count, sizeof *self->pieces);
    self->pieces[self->count++] = (cell_piece){run, feature, 0};
}

void cell_set_add(cell_set *self, qb_cell cell, uint32_t feature)
{
    add_piece(self, run_under(cell, QB_MAX_DEPTH), feature);
}

/* A cell comes before those within it, and the first feature of the same cell before the others. */
static int compare_pieces(const void *first, const void *second)
{
    const cell_piece *a = first, *b = second;
    if (a->run.first != b->run.first)
        return a->run.first < b->run.first ? -1 : 1;
    if (a->run.last != b->run.last)
        return a->run.last > b->run.last ? -1 : 1;
    return (a->feature > b->feature) - (a->feature < b->feature);
}

/* Cells nest but never cross. The stack has those that hold the present one, each with a lesser
 * feature than the one before it, and with its run cut down to what has not been added yet. */
static void flatten(const cell_set *sorted, cell_set *flat)
{
    cell_piece stack[QB_MAX_DEPTH + 1];
    size_t height = 0;
    for (size_t i = 0; i <= sorted->count; i++) {
        const cell_piece *next = i < sorted->count ? &sorted->pieces[i] : NULL;
        while (height > 0 && (!next || stack[height - 1].run.last < next->run.first)) {
            const cell_piece ended = stack[--height];
            add_piece(flat, ended.run, ended.feature);
            while (height > 0 && stack[height - 1].run.last == ended.run.last)
                height--;
            if (height > 0)
                stack[height - 1].run.first = ended.run.last + 1;
        }
        const cell_piece *around = height > 0 ? &stack[height - 1] : NULL;
        if (!next || (around && around->feature <= next->feature))
            continue;
        if (around && around->run.first < next->run.first)
            add_piece(flat, (index_run){around->run.first, next->run.first - 1}, around->feature);
        stack[height++] = *next;
    }
}

/* If any cell is inside another, hands the sorted cells to the flat set. Comparing neighbours is
 * enough, as a cell sorts just before those inside it. */
static void keep_if_nested(cell_set *sorted, cell_set *flat)
{
    for (size_t i = 1; i < sorted->count; i++) {
        const index_run outer = sorted->pieces[i - 1].run, inner = sorted->pieces[i].run;
        if (inner.first <= outer.last && inner.last - inner.first < outer.last - outer.first) {
            flat->outer = cell_around_run(outer, QB_MAX_DEPTH);
            flat->inner = cell_around_run(inner, QB_MAX_DEPTH);
            flat->nested_cells = sorted->pieces;
            flat->nested_count = sorted->count;
            sorted->pieces = NULL;
            return;
        }
    }
}

void cell_set_finish(cell_set *self)
{
    cell_set flat = {0};
    if (self->count > 0)
        qsort(self->pieces, self->count, sizeof *self->pieces, compare_pieces);
    flatten(self, &flat);
    keep_if_nested(self, &flat);
    cell_set_free(self);
    uint32_t *tree = flat.first_features = allocate(2 * flat.count, sizeof *tree);
    for (size_t i = flat.count; i-- > 0;) {
        cell_piece *piece = &flat.pieces[i];
        const bool touches = i + 1 < flat.count && piece->run.last + 1 == piece[1].run.first;
        piece->last_touching = touches ? piece[1].last_touching : (uint32_t)i;
        tree[flat.count + i] = piece->feature;
    }
    for (size_t i = flat.count; i-- > 1;)
        tree[i] = (uint32_t)smaller(tree[2 * i], tree[2 * i + 1]);
    *self = flat;
}

/* The first piece that ends at or after an index, or the count. */
static size_t find_piece(const cell_set *self, uint128 index)
{
    size_t low = 0;
    for (size_t left = self->count; left > 0; left /= 2)
        low += self->pieces[low + left / 2].run.last < index ? (left + 1) / 2 : 0;
    return low;
}

static uint32_t feature_at(const cell_set *self, uint128 index)
{
    const size_t i = find_piece(self, index);
    return i < self->count && self->pieces[i].run.first <= index ? self->pieces[i].feature
                                                                 : NO_FEATURE;
}

static uint32_t first_overlapping(const cell_set *self, size_t first, uint128 last_index)
{
    if (self->pieces[first].run.last >= last_index)
        return self->pieces[first].feature;
    size_t end = find_piece(self, last_index);
    end += end < self->count && self->pieces[end].run.first <= last_index;
    uint64_t feature = NO_FEATURE;
    for (first += self->count, end += self->count; first < end; first /= 2, end /= 2) {
        if (first % 2 == 1)
            feature = smaller(feature, self->first_features[first++]);
        if (end % 2 == 1)
            feature = smaller(feature, self->first_features[--end]);
    }
    return (uint32_t)feature;
}

/* The cell at depth 64 in one quarter of a larger cell that touches the centre, as an offset. */
static uint128 offset_beside_centre(unsigned levels, unsigned quarter)
{
    if (levels == 0)
        return 0;
    const uint64_t half = UINT64_C(1) << (levels - 1);
    return interleave(half - 1 + quarter / 2, half - 1 + quarter % 2);
}

/* The first feature that is this very cell. */
static uint32_t first_equal(const cell_set *self, qb_cell cell)
{
    const cell_piece *cells = self->nested_cells ? self->nested_cells : self->pieces;
    const size_t count = self->nested_cells ? self->nested_count : self->count;
    const cell_piece wanted = {.run = run_under(cell, QB_MAX_DEPTH)};
    size_t i = 0;
    for (size_t left = count; left > 0; left /= 2)
        i += compare_pieces(&cells[i + left / 2], &wanted) < 0 ? (left + 1) / 2 : 0;
    return i < count && cells[i].run.first == wanted.run.first &&
                   cells[i].run.last == wanted.run.last
               ? cells[i].feature
               : NO_FEATURE;
}

uint32_t cell_set_first_taking(const cell_set *self, qb_cell cell, cover_rule rule)
{
    if (rule == RULE_EXACT)
        return first_equal(self, cell);
    const index_run run = run_under(cell, QB_MAX_DEPTH);
    const size_t i = find_piece(self, run.first);
    if (i == self->count || self->pieces[i].run.first > run.last)
        return NO_FEATURE;
    const cell_piece *piece = &self->pieces[i];
    if (rule == RULE_INSIDE &&
        (piece->run.first > run.first || self->pieces[piece->last_touching].run.last < run.last))
        return NO_FEATURE;
    if (rule != RULE_CENTER)
        return first_overlapping(self, i, run.last);
    uint64_t feature = NO_FEATURE;
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        const uint128 index = run.first + offset_beside_centre(QB_MAX_DEPTH - cell.depth, quarter);
        feature = smaller(feature, feature_at(self, index));
    }
    return (uint32_t)feature;
}

uint32_t cell_set_locate(const cell_set *self, qb_cell cell, cover_rule rule)
{
    if (rule == RULE_CENTER || rule == RULE_EXACT)
        return cell_set_first_taking(self, cell, rule);
    const index_run run = run_under(cell, QB_MAX_DEPTH);
    const size_t i = find_piece(self, run.first);
    if (i == self->count || self->pieces[i].run.first > run.last)
        return NO_FEATURE;
    if (self->pieces[i].run.first <= run.first && self->pieces[i].run.last >= run.last)
        return self->pieces[i].feature;
    if (rule == RULE_OVERLAP) {
        const uint32_t at_centre = cell_set_first_taking(self, cell, RULE_CENTER);
        return at_centre != NO_FEATURE ? at_centre : first_overlapping(self, i, run.last);
    }
    uint64_t feature = NO_FEATURE;
    for (unsigned depth = 0; self->nested_cells && depth <= cell.depth; depth++)
        feature = smaller(feature, first_equal(self, cell_ancestor(cell, depth)));
    return (uint32_t)feature;
}

/* How many of 2^32 equal steps it is from one edge of a cell to a coordinate. */
static uint64_t steps_across(double from, double to, double value)
{
    const double steps = ldexp((value - from) / (to - from), 32);
    return steps <= 0 ? 0 : steps >= UINT32_MAX ? UINT32_MAX : (uint64_t)steps;
}

/* Degrees define cells to depth 32. Below that, a cell is divided evenly. */
uint32_t cell_set_first_at(const cell_set *self, lon_lat point)
{
    qb_cell owner = {0};
    qb_bounds bounds = {0};
    qb_cell_from_point(point.x, point.y, QB_MAX_DEGREES_DEPTH, &owner);
    qb_cell_to_bounds(owner, &bounds);
    const uint64_t row = owner.row << 32 | steps_across(bounds.north, bounds.south, point.y);
    const uint64_t col = owner.col << 32 | steps_across(bounds.west, bounds.east, point.x);
    const uint32_t feature = feature_at(self, interleave(row, col));
    const bool on_north = point.y == bounds.north && row > 0;
    const bool on_west = point.x == bounds.west && col > 0;
    if (feature != NO_FEATURE || !(on_north || on_west))
        return feature;
    return (uint32_t)smaller(feature_at(self, interleave(row - on_north, col - on_west)),
                             smaller(feature_at(self, interleave(row - on_north, col)),
                                     feature_at(self, interleave(row, col - on_west))));
}

/* Whether a rule takes the cell at one end of a run. Those between its ends are wholly in it. */
static bool takes_end(index_run held, uint128 index, unsigned levels, cover_rule rule)
{
    const uint128 first = levels == QB_MAX_DEPTH ? 0 : index << 2 * levels;
    if (rule != RULE_CENTER)
        return rule == RULE_OVERLAP ||
               (held.first <= first && (first | last_curve_index(levels)) <= held.last);
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        const uint128 beside = first + offset_beside_centre(levels, quarter);
        if (held.first <= beside && beside <= held.last)
            return true;
    }
    return false;
}

bool cell_set_next_run(const cell_set *self, size_t *next, unsigned depth, cover_rule rule,
                       index_run *run)
{
    const unsigned levels = QB_MAX_DEPTH - depth;
    while (*next < self->count) {
        const cell_piece *piece = &self->pieces[*next];
        const index_run held = {piece->run.first, self->pieces[piece->last_touching].run.last};
        const uint128 first = index_above(held.first, levels),
                      last = index_above(held.last, levels);
        const unsigned skips_first = !takes_end(held, first, levels, rule);
        const unsigned skips_last = !takes_end(held, last, levels, rule);
        *next = (size_t)piece->last_touching + 1;
        if (last - first >= skips_first + skips_last) {
            *run = (index_run){first + skips_first, last - skips_last};
            return true;
        }
    }
    return false;
}
