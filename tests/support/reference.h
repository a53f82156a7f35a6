/* The plain answers that the program is held to: recursion, division and brute force, straight from
 * the definitions. It shares no code with src/. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "quadbatch.h"

__extension__ typedef unsigned __int128 wide;
__extension__ typedef __int128 signed_wide;

typedef struct {
    char text[72];
} reference_text;

static inline bool same_cell(qb_cell a, qb_cell b)
{
    return a.row == b.row && a.col == b.col && a.depth == b.depth;
}

static inline wide side_of(unsigned depth)
{
    return (wide)1 << depth;
}

static inline signed_wide signed_offset(qb_offset offset)
{
    return offset.negative ? -(signed_wide)offset.magnitude : offset.magnitude;
}

reference_text reference_decimal(wide value);
reference_text reference_signed(signed_wide value);

/* The fewest decimals that strtod reads back as the same double. */
reference_text reference_degrees(double value);

reference_text reference_quadrant(qb_cell cell);
reference_text reference_quadkey(qb_cell cell);
wide reference_zorder(qb_cell cell);
qb_cell reference_cell_at(wide zorder, unsigned depth);
wide reference_hilbert(qb_cell cell);
uint64_t reference_pmtiles(qb_cell cell);
uint64_t reference_quadbin(qb_cell cell);

/* False if it leaves the grid. */
bool reference_move(qb_cell *cell, signed_wide dx, signed_wide dy, bool wrap);
qb_cell reference_parent(qb_cell cell, unsigned depth);

/* Of a place on the grid, counted in cells. */
double reference_longitude(double col, unsigned depth);
double reference_latitude(double row, unsigned depth);

/* By bisection over the edges. */
qb_cell reference_cell_of_point(double lon, double lat, unsigned depth);

/* The rest are for small grids. They fill an array and return how much of it they used. */

enum { SMALL_DEPTH = 6, SMALL_CELLS = 1 << 2 * SMALL_DEPTH };

typedef struct {
    qb_cell cell;
    int dx, dy;
} reference_neighbor;

size_t reference_neighbors(qb_cell cell, int radius, bool wrap, reference_neighbor *found);

/* A set of cells at one depth, by Z-order index. */
typedef struct {
    unsigned depth;
    bool has[SMALL_CELLS];
} reference_area;

void reference_add_box(reference_area *area, qb_box box);
void reference_add_cell(reference_area *area, qb_cell cell);
size_t reference_cover(const reference_area *area, bool compact, qb_cell *found);

typedef struct {
    unsigned first, last;
} reference_run;

size_t reference_ranges(const reference_area *area, reference_run *found);

/* The key of a point, a bit at a time. The first axis has the lowest bit. */
wide reference_interleave(const uint64_t *coords, size_t axes);

#endif
