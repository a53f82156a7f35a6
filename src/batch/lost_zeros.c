#include "batch/lost_zeros.h"

enum {
    LONG_QUADKEY_DIGITS = 6, /* a table with only shorter quadkeys is taken as written */
    AREA_DIGITS = 3,         /* unrelated quadkeys share this many 1 time in 48 */
    FEW_AREAS = 12,          /* a quarter of those 48 */
};

static bool start_alike(uint128 a, uint128 b, unsigned digits)
{
    return (a ^ b) >> (128 - 2 * digits) == 0;
}

static inline void compare_with_last(quadkey_summary *self, aligned_quadkey next)
{
    const aligned_quadkey last = self->last;
    const bool is_earlier =
        next.digits < last.digits || (next.digits == last.digits && next.length < last.length);
    self->leaves_z_order |= is_earlier;
    if (next.length == last.length)
        return;
    /* Cells that are side by side mostly lie within the larger one's grandparent. */
    const unsigned shared =
        (unsigned)larger(smaller(last.length, next.length), AREA_DIGITS + 2) - 2;
    self->gets_shorter |= next.length < last.length;
    self->length_changes++;
    self->changes_in_place += !is_earlier && start_alike(last.digits, next.digits, shared);
    self->has_nested |= start_alike(last.digits, next.digits, last.length);
}

static inline void widen_level(quadkey_level *self, quadkey_level more)
{
    /* Subtracting 1 makes the 0 that stands for none the greatest. */
    if (more.least - 1 < self->least - 1)
        self->least = more.least;
    if (more.greatest > self->greatest)
        self->greatest = more.greatest;
    self->areas |= more.areas;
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
        if (self->count == 0)
            self->first = next;
        else
            compare_with_last(self, next);
        self->last = next;
        self->count++;
        const uint64_t area = UINT64_C(1) << (unsigned)(next.digits >> (128 - 2 * AREA_DIGITS));
        widen_level(&self->levels[length - 1], (quadkey_level){next.digits, next.digits, area});
    }
}

void quadkey_summary_join(quadkey_summary *self, const quadkey_summary *next)
{
    self->has_leading_zero |= next->has_leading_zero;
    if (self->has_leading_zero || next->count == 0)
        return;
    if (self->count == 0)
        self->first = next->first;
    else
        compare_with_last(self, next->first);
    self->last = next->last;
    self->count += next->count;
    self->leaves_z_order |= next->leaves_z_order;
    self->gets_shorter |= next->gets_shorter;
    self->has_nested |= next->has_nested;
    self->length_changes += next->length_changes;
    self->changes_in_place += next->changes_in_place;
    for (unsigned place = 0; place < QB_MAX_DEPTH; place++)
        widen_level(&self->levels[place], next->levels[place]);
}

/* Any quadkeys are in Z order once they are sorted as text, so that shows nothing. In a compact
 * cover, cells of different depths lie side by side, also where one cover follows another.
 *
 * Scattered cells do not, so they pass only if the other reading is far-fetched. All quadkeys that
 * had a zero start with 02 or 03, but for those in the Arctic. So if zeros were lost, some are one
 * digit short and start with 2 or 3. */
static bool is_compact(const quadkey_summary *quadkeys, unsigned longest)
{
    const bool is_side_by_side = 4 * quadkeys->changes_in_place >= quadkeys->length_changes;
    const bool would_be_arctic = quadkeys->levels[longest - 2].greatest >> 127 == 0;
    return quadkeys->leaves_z_order ? is_side_by_side
                                    : !quadkeys->has_nested && (is_side_by_side || would_be_arctic);
}

/* A quadkey that is shorter than an area's has the bit of its first area, and spans several. */
static uint64_t areas_at(const quadkey_summary *quadkeys, unsigned length)
{
    const unsigned width = length < AREA_DIGITS ? 1U << 2 * (AREA_DIGITS - length) : 1;
    return quadkeys->levels[length - 1].areas * last_index(width);
}

/* In a pyramid, a level's least or greatest quadkey descends from that of the level above. Levels
 * that a radius or a rule has shaped need not nest so, but they come shallowest first, and lie in
 * the same few areas, with several quadkeys to each. */
static bool is_next_level(const quadkey_summary *quadkeys, unsigned above, unsigned below)
{
    const quadkey_level *upper = &quadkeys->levels[above - 1],
                        *lower = &quadkeys->levels[below - 1];
    const uint64_t a = areas_at(quadkeys, above), b = areas_at(quadkeys, below);
    const uint64_t areas = (uint64_t)__builtin_popcountll(lower->areas);
    return start_alike(upper->least, lower->least, above) ||
           start_alike(upper->greatest, lower->greatest, above) ||
           (!quadkeys->gets_shorter && ((a | b) == a || (a | b) == b) &&
            areas <= smaller(FEW_AREAS, quadkeys->count / 4));
}

bool may_have_lost_zeros(const quadkey_summary *quadkeys)
{
    bool is_pyramid = true;
    unsigned longest = 0;
    for (unsigned length = 1; length <= QB_MAX_DEPTH; length++) {
        if (quadkeys->levels[length - 1].areas == 0)
            continue;
        is_pyramid &= longest == 0 || is_next_level(quadkeys, longest, length);
        longest = length;
    }
    return !quadkeys->has_leading_zero && longest >= LONG_QUADKEY_DIGITS &&
           !is_compact(quadkeys, longest) && !is_pyramid;
}
