#include "query/key_survey.h"

#include "core/cell.h"

/* Unrelated keys start with the same 3 digits 1 time in 48, and 5 are in order 1 time in 120. */
enum { REGION_DIGITS = 3, TELLING_COUNT = 5 };

static void compare_neighbours(key_survey *self, qb_cell a, qb_cell b)
{
    const unsigned depth = (unsigned)smaller(a.depth, b.depth);
    const qb_cell left = cell_ancestor(a, depth), right = cell_ancestor(b, depth);
    const unsigned row_bits = bit_length(left.row ^ right.row),
                   col_bits = bit_length(left.col ^ right.col);
    const uint64_t shared_digits = depth - larger(row_bits, col_bits);
    self->is_unordered |= row_bits >= col_bits ? left.row >= right.row : left.col >= right.col;
    self->has_shorter |= b.depth < a.depth;
    self->has_near |= a.depth != b.depth && shared_digits >= smaller(REGION_DIGITS, depth - 1);
}

static void add_ends(key_survey *self, qb_cell first, qb_cell last, uint64_t count)
{
    if (self->count == 0)
        self->first = first;
    else if (!self->is_unordered)
        compare_neighbours(self, self->last, first);
    self->last = last;
    self->count += count;
}

void key_survey_add(key_survey *self, const qb_cell cell)
{
    if (cell.depth == 0)
        return;
    add_ends(self, cell, cell, 1);
    self->lengths |= UINT64_C(1) << (cell.depth - 1);
    self->has_leading_zero |= (cell.row | cell.col) >> (cell.depth - 1) == 0;
    if (cell.depth < REGION_DIGITS) {
        self->regions = UINT64_MAX;
    } else {
        const qb_cell region = cell_ancestor(cell, REGION_DIGITS);
        self->regions |= UINT64_C(1) << (region.row << REGION_DIGITS | region.col);
    }
}

void key_survey_restart(key_survey *self)
{
    *self = (key_survey){.has_leading_zero = self->has_leading_zero,
                         .is_unordered = self->is_unordered};
}

void key_survey_join(key_survey *self, const key_survey *next)
{
    if (next->count > 0)
        add_ends(self, next->first, next->last, next->count);
    self->lengths |= next->lengths;
    self->regions |= next->regions;
    self->has_leading_zero |= next->has_leading_zero;
    self->is_unordered |= next->is_unordered;
    self->has_shorter |= next->has_shorter;
    self->has_near |= next->has_near;
}

static bool has_several(uint64_t bits)
{
    return (bits & (bits - 1)) != 0;
}

/* Keys that have lost zeros may be in order by chance, but in their old order they never get
 * shorter. */
bool key_survey_suspects_lost_zeros(const key_survey *self)
{
    const bool is_compacted =
        !has_several(self->regions) ||
        (!self->is_unordered &&
         (self->has_near || (self->has_shorter && self->count >= TELLING_COUNT)));
    return has_several(self->lengths) && !self->has_leading_zero && !is_compacted;
}
