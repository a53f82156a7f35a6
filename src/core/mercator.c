/* Points and boxes on Web Mercator.
 *
 * The formulas in core/mercator.h define where the edges are. Their inverse rounds differently, so
 * near an edge it gives only a guess at a point's cell, which is then stepped until its edges hold
 * the point. That is why a printed corner always maps back to its own cell. */
#include "core/mercator.h"

#include "core/cell.h"

static uint64_t guess_index(double fraction, unsigned depth)
{
    if (!(fraction > 0))
        return 0;
    return fraction >= 1 ? last_index(depth) : (uint64_t)(fraction * side_of(depth));
}

static uint64_t col_holding(double lon, unsigned depth)
{
    uint64_t col = guess_index((lon + 180) / 360, depth);
    while (col > 0 && lon < longitude_at((double)col, depth))
        col--;
    while (col < last_index(depth) && lon >= longitude_at((double)(col + 1), depth))
        col++;
    return col;
}

static uint64_t row_holding(double lat, unsigned depth)
{
    const double share = share_above(lat);
    uint64_t row = guess_index(share, depth);
    if (fabs(lat) < 86 && !may_be_near_edge(share))
        return row;
    while (row > 0 && lat > latitude_at((double)row, depth))
        row--;
    while (row < last_index(depth) && lat <= latitude_at((double)(row + 1), depth))
        row++;
    return row;
}

qb_status qb_cell_from_point(double lon, double lat, unsigned depth, qb_cell *cell)
{
    if (depth > QB_MAX_DEGREES_DEPTH)
        return QB_BAD_DEPTH;
    if (!(fabs(lon) <= 180 && fabs(lat) <= 90))
        return QB_OUT_OF_RANGE;
    *cell = (qb_cell){row_holding(lat, depth), col_holding(lon, depth), (uint8_t)depth};
    return QB_OK;
}

qb_status qb_cell_to_point(qb_cell cell, double *lon, double *lat)
{
    const qb_status status = cell_check(cell, QB_MAX_DEGREES_DEPTH);
    if (status == QB_OK) {
        *lon = longitude_at((double)cell.col + 0.5, cell.depth);
        *lat = latitude_at((double)cell.row + 0.5, cell.depth);
    }
    return status;
}

qb_status qb_cell_to_bounds(qb_cell cell, qb_bounds *bounds)
{
    const qb_status status = cell_check(cell, QB_MAX_DEGREES_DEPTH);
    if (status == QB_OK)
        *bounds = (qb_bounds){.west = longitude_at((double)cell.col, cell.depth),
                              .south = latitude_at((double)(cell.row + 1), cell.depth),
                              .east = longitude_at((double)(cell.col + 1), cell.depth),
                              .north = latitude_at((double)cell.row, cell.depth)};
    return status;
}

qb_status qb_box_from_bounds(qb_bounds bounds, unsigned depth, qb_box *box)
{
    qb_cell first, last;
    qb_status status = qb_cell_from_point(bounds.west, bounds.north, depth, &first);
    if (status == QB_OK)
        status = qb_cell_from_point(bounds.east, bounds.south, depth, &last);
    if (status != QB_OK)
        return status;
    if (bounds.south > bounds.north)
        return QB_OUT_OF_RANGE;

    if (bounds.south < bounds.north && last.row > 0 &&
        bounds.south == latitude_at((double)last.row, depth))
        last.row--;
    bool crosses = bounds.west > bounds.east;
    const bool has_width = bounds.west != bounds.east && (bounds.west < 180 || bounds.east > -180);
    if (has_width && bounds.east == longitude_at((double)last.col, depth)) {
        crosses = crosses && last.col > 0;
        last.col = (last.col - 1) & last_index(depth);
    }
    if (crosses && first.col <= last.col) {
        first.col = 0;
        last.col = last_index(depth);
    }
    *box = (qb_box){first.row, first.col, last.row, last.col, (uint8_t)depth};
    return QB_OK;
}
