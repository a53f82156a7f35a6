#include "support/random_shapes.h"

#include "support/reference.h"

#include <math.h>

static uint64_t window_start(random_state *random, unsigned depth, uint64_t side)
{
    const uint64_t last = (UINT64_C(1) << depth) - side;
    const uint64_t starts[] = {0, last, last / 2, random_word(random) % (last + 1),
                               random_word(random) % (last + 1)};
    return RANDOM_PICK(random, starts);
}

qb_box random_window(random_state *random, unsigned depth)
{
    const uint64_t side = depth < 3 ? UINT64_C(1) << depth : 6;
    const uint64_t row = window_start(random, depth, side), col = window_start(random, depth, side);
    return (qb_box){row, col, row + side - 1, col + side - 1, (uint8_t)depth};
}

/* The doubles beside 0 are too small for GEOS to multiply, so those have a test of their own. */
static double nudge(random_state *random, double value, double limit)
{
    const double towards[] = {value, value, limit, -limit};
    return value == 0 ? 0 : nextafter(value, RANDOM_PICK(random, towards));
}

static double on_half_cell(random_state *random, uint64_t first, uint64_t last)
{
    const double place = random_below(random, last - first + 2);
    return (double)first + (place > 0 && random_below(random, 3) == 0 ? place - 0.5 : place);
}

void add_random_path(shape *to, random_state *random, qb_box window, path_kind kind, bool nudges)
{
    const bool is_ring = kind >= PATH_FIRST_RING;
    const unsigned count = (is_ring ? 3 : kind == PATH_LINE ? 2 : 1) + random_below(random, 3);
    const size_t first = to->point_count;
    shape_add_path(to, kind);
    for (unsigned i = 0; i < count; i++) {
        const double lon =
            reference_longitude(on_half_cell(random, window.col_min, window.col_max), window.depth);
        const double lat =
            reference_latitude(on_half_cell(random, window.row_min, window.row_max), window.depth);
        const double nudged_lon = nudges ? nudge(random, lon, 180) : lon;
        shape_add_point(to, nudged_lon, nudges ? nudge(random, lat, 90) : lat);
    }
    if (is_ring)
        shape_add_point(to, to->points[first].lon, to->points[first].lat);
}
