#include "support/reference.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *add_decimal(char *to, wide value)
{
    if (value >= 10)
        to = add_decimal(to, value / 10);
    *to = (char)('0' + value % 10);
    return to + 1;
}

reference_text reference_decimal(wide value)
{
    reference_text result = {""};
    add_decimal(result.text, value);
    return result;
}

reference_text reference_signed(signed_wide value)
{
    reference_text result = {"-"};
    add_decimal(result.text + (value < 0), (wide)(value < 0 ? -value : value));
    return result;
}

/* Just above a power of two, digits that are rounded outwards may read back where the nearest do
 * not. */
reference_text reference_degrees(double value)
{
    reference_text result;
    int tries = 0;
    do {
        fesetround(tries % 2 == 0 ? FE_TONEAREST : value < 0 ? FE_DOWNWARD : FE_UPWARD);
        snprintf(result.text, sizeof result.text, "%.*f", tries++ / 2, value == 0 ? 0 : value);
        fesetround(FE_TONEAREST);
    } while (strtod(result.text, NULL) != value);
    return result;
}

enum { NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST };

/* Returns the quarter of the grid that a cell is in, and makes that quarter the grid. */
static unsigned descend(qb_cell *cell)
{
    const uint64_t half = (uint64_t)side_of(--cell->depth);
    const bool is_south = cell->row >= half, is_east = cell->col >= half;
    cell->row %= half;
    cell->col %= half;
    return is_south ? (is_east ? SOUTH_EAST : SOUTH_WEST) : (is_east ? NORTH_EAST : NORTH_WEST);
}

static void name_quarters(qb_cell cell, const char *names, char *to)
{
    if (cell.depth == 0)
        return;
    *to = names[descend(&cell)];
    name_quarters(cell, names, to + 1);
}

reference_text reference_quadrant(qb_cell cell)
{
    reference_text result = {""};
    name_quarters(cell, "2134", result.text);
    return result;
}

reference_text reference_quadkey(qb_cell cell)
{
    reference_text result = {""};
    name_quarters(cell, "0123", result.text);
    return result;
}

static wide area_of(unsigned depth)
{
    return side_of(depth) * side_of(depth);
}

wide reference_zorder(qb_cell cell)
{
    if (cell.depth == 0)
        return 0;
    const unsigned quarter = descend(&cell);
    return quarter * area_of(cell.depth) + reference_zorder(cell);
}

qb_cell reference_cell_at(wide zorder, unsigned depth)
{
    if (depth == 0)
        return (qb_cell){0};
    const qb_cell above = reference_cell_at(zorder / 4, depth - 1);
    return (qb_cell){above.row * 2 + (zorder % 4 >= SOUTH_WEST), above.col * 2 + (zorder % 2 == 1),
                     (uint8_t)depth};
}

/* The curve's first quarter is mirrored in the main diagonal, and its last in the other. */
wide reference_hilbert(qb_cell cell)
{
    if (cell.depth == 0)
        return 0;
    const unsigned quarter = descend(&cell);
    const uint64_t last = (uint64_t)side_of(cell.depth) - 1;
    const wide area = area_of(cell.depth);
    if (quarter == NORTH_WEST)
        return reference_hilbert((qb_cell){cell.col, cell.row, cell.depth});
    if (quarter == NORTH_EAST)
        return 3 * area +
               reference_hilbert((qb_cell){last - cell.col, last - cell.row, cell.depth});
    return (quarter == SOUTH_WEST ? 1 : 2) * area + reference_hilbert(cell);
}

uint64_t reference_pmtiles(qb_cell cell)
{
    wide id = reference_hilbert(cell);
    for (unsigned depth = 0; depth < cell.depth; depth++)
        id += area_of(depth);
    return (uint64_t)id;
}

/* A 12-bit header that ends with the depth, and then 26 levels, with ones in those not used. */
uint64_t reference_quadbin(qb_cell cell)
{
    wide id = (0x480 + cell.depth) * area_of(cell.depth) + reference_zorder(cell);
    for (unsigned level = cell.depth; level < 26; level++)
        id = id * 4 + 3;
    return (uint64_t)id;
}

bool reference_move(qb_cell *cell, signed_wide dx, signed_wide dy, bool wrap)
{
    const signed_wide side = (signed_wide)side_of(cell->depth), row = cell->row - dy;
    const signed_wide col = wrap ? ((cell->col + dx) % side + side) % side : cell->col + dx;
    if (row < 0 || row >= side || col < 0 || col >= side)
        return false;
    *cell = (qb_cell){(uint64_t)row, (uint64_t)col, cell->depth};
    return true;
}

qb_cell reference_parent(qb_cell cell, unsigned depth)
{
    if (cell.depth == depth)
        return cell;
    return reference_parent((qb_cell){cell.row / 2, cell.col / 2, (uint8_t)(cell.depth - 1)},
                            depth);
}

double reference_longitude(double col, unsigned depth)
{
    return col / (double)side_of(depth) * 360 - 180;
}

double reference_latitude(double row, unsigned depth)
{
    return atan(sinh(M_PI * (1 - 2 * row / (double)side_of(depth)))) * (180 / M_PI);
}

qb_cell reference_cell_of_point(double lon, double lat, unsigned depth)
{
    if (depth == 0)
        return (qb_cell){0};
    const qb_cell above = reference_cell_of_point(lon, lat, depth - 1);
    const uint64_t row = 2 * above.row + 1, col = 2 * above.col + 1;
    return (qb_cell){row - (lat > reference_latitude((double)row, depth)),
                     col - (lon < reference_longitude((double)col, depth)), (uint8_t)depth};
}

size_t reference_neighbors(qb_cell cell, int radius, bool wrap, reference_neighbor *found)
{
    const signed_wide half = (signed_wide)side_of(cell.depth) / 2;
    size_t count = 0;
    for (int dy = radius; dy >= -radius; dy--) {
        for (int dx = -radius; dx <= radius; dx++) {
            const bool is_nearest = !wrap || dx == 0 || (dx >= -half && dx < half);
            qb_cell moved = cell;
            if (is_nearest && (dx != 0 || dy != 0) && reference_move(&moved, dx, dy, wrap))
                found[count++] = (reference_neighbor){moved, dx, dy};
        }
    }
    return count;
}

void reference_add_box(reference_area *area, qb_box box)
{
    for (unsigned index = 0; index < area_of(area->depth); index++) {
        const qb_cell cell = reference_cell_at(index, area->depth);
        const bool is_after = cell.col >= box.col_min, is_before = cell.col <= box.col_max;
        if (cell.row >= box.row_min && cell.row <= box.row_max &&
            (box.col_min <= box.col_max ? is_after && is_before : is_after || is_before))
            area->has[index] = true;
    }
}

void reference_add_cell(reference_area *area, qb_cell cell)
{
    const size_t size = (size_t)area_of(area->depth - cell.depth);
    memset(area->has + (size_t)reference_zorder(cell) * size, true, size);
}

static size_t cover_part(const reference_area *area, bool compact, unsigned depth, size_t index,
                         qb_cell *found)
{
    const size_t size = (size_t)area_of(area->depth - depth);
    if ((compact || size == 1) && !memchr(area->has + index * size, false, size)) {
        *found = reference_cell_at(index, depth);
        return 1;
    }
    size_t count = 0;
    for (size_t quarter = 0; size > 1 && quarter < 4; quarter++)
        count += cover_part(area, compact, depth + 1, index * 4 + quarter, found + count);
    return count;
}

size_t reference_cover(const reference_area *area, bool compact, qb_cell *found)
{
    return cover_part(area, compact, 0, 0, found);
}

size_t reference_ranges(const reference_area *area, reference_run *found)
{
    size_t count = 0;
    for (unsigned index = 0; index < area_of(area->depth); index++) {
        if (area->has[index] && (index == 0 || !area->has[index - 1]))
            found[count++].first = index;
        if (area->has[index])
            found[count - 1].last = index;
    }
    return count;
}

wide reference_interleave(const uint64_t *coords, size_t axes)
{
    wide key = 0;
    for (size_t bit = 0; bit < 128; bit++)
        key |= (wide)(coords[bit % axes] >> bit / axes & 1) << bit;
    return key;
}
