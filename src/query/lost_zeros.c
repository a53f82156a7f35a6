#include "query/lost_zeros.h"

enum {
    LONG_KEY_DIGITS = 6, /* a table with only shorter keys is taken as written */
    AREA_DIGITS = 3,     /* unrelated keys share this many 1 time in 48 */
};

static bool start_alike(uint128 a, uint128 b, unsigned digits)
{
    return (a ^ b) >> (128 - 2 * digits) == 0;
}

static inline void compare_with_last(quadkey_summary *self, aligned_quadkey next)
{
    const aligned_quadkey last = self->last;
    const bool is_later =
        next.digits > last.digits || (next.digits == last.digits && next.length > last.length);
    self->leaves_z_order |= !is_later;
    if (next.length == last.length)
        return;
    /* Cells that are side by side mostly lie within the larger one's grandparent. */
    const unsigned shared =
        (unsigned)larger(smaller(last.length, next.length), AREA_DIGITS + 2) - 2;
    self->gets_shorter |= next.length < last.length;
    self->length_changes++;
    self->changes_in_place += is_later && start_alike(last.digits, next.digits, shared);
}

static inline void note_extremes(quadkey_summary *self, unsigned place, uint128 least,
                                 uint128 greatest)
{
    /* No key that is kept starts with 0, so 0 stands for none. */
    if (least - 1 <= self->least[place] - 1)
        self->least[place] = least;
    if (greatest > self->greatest[place])
        self->greatest[place] = greatest;
    self->lengths |= UINT64_C(1) << place;
}

void quadkey_summary_add(quadkey_summary *self, const struct kernel *kernel,
                         const cell_columns *cells, size_t count)
{
    uint64_t indexes[BATCH_ROWS];
    const bool are_short = !self->has_leading_zero && kernel->interleave(cells, count, indexes);
    for (size_t row = 0; row < count && !self->has_leading_zero; row++) {
        const unsigned length = cells->depth[row];
        if (length == 0)
            continue;
        const uint128 index =
            are_short ? indexes[row] : interleave(cells->row[row], cells->col[row]);
        const aligned_quadkey next = {index << (128 - 2 * length), length};
        self->has_leading_zero = start_alike(next.digits, 0, 1);
        if (self->lengths == 0)
            self->first = next;
        else
            compare_with_last(self, next);
        self->last = next;
        note_extremes(self, length - 1, next.digits, next.digits);
    }
}

void quadkey_summary_join(quadkey_summary *self, const quadkey_summary *next)
{
    self->has_leading_zero |= next->has_leading_zero;
    if (self->has_leading_zero || next->lengths == 0)
        return;
    if (self->lengths == 0)
        self->first = next->first;
    else
        compare_with_last(self, next->first);
    self->last = next->last;
    self->leaves_z_order |= next->leaves_z_order;
    self->gets_shorter |= next->gets_shorter;
    self->length_changes += next->length_changes;
    self->changes_in_place += next->changes_in_place;
    for (unsigned place = 0; place < QB_MAX_DEPTH; place++)
        if (next->lengths >> place & 1)
            note_extremes(self, place, next->least[place], next->greatest[place]);
}

/* A table of compact covers has one set after another, so it is in Z order only in stretches. */
static bool is_compact(const quadkey_summary *keys)
{
    return !keys->leaves_z_order || 4 * keys->changes_in_place >= keys->length_changes;
}

/* In a pyramid, a level's least or greatest key descends from that of the level above. Levels that
 * a radius or a rule has shaped need not nest, but they come shallowest first, from one area. */
static bool is_pyramid(const quadkey_summary *keys)
{
    const uint128 *least = keys->least, *greatest = keys->greatest;
    unsigned above = (unsigned)__builtin_ctzll(keys->lengths);
    for (unsigned level = above + 1; level < QB_MAX_DEPTH; level++) {
        if (!(keys->lengths >> level & 1))
            continue;
        const bool nests = start_alike(least[above], least[level], above + 1) ||
                           start_alike(greatest[above], greatest[level], above + 1);
        const bool is_one_area = start_alike(least[above], greatest[level], AREA_DIGITS) &&
                                 start_alike(greatest[above], least[level], AREA_DIGITS);
        if (!nests && (keys->gets_shorter || !is_one_area))
            return false;
        above = level;
    }
    return true;
}

bool may_have_lost_zeros(const quadkey_summary *keys)
{
    return !keys->has_leading_zero && keys->length_changes > 0 &&
           bit_length(keys->lengths) >= LONG_KEY_DIGITS && !is_compact(keys) && !is_pyramid(keys);
}
