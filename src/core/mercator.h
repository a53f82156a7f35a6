/* The definition of Web Mercator's grid lines. A row or column may be a fraction, such as the
 * middle of a cell. */
#ifndef CORE_MERCATOR_H
#define CORE_MERCATOR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* M_PI is not standard C. */
#define PI 3.14159265358979323846

static inline double side_of(unsigned depth)
{
    return (double)(UINT64_C(1) << depth);
}

static inline double longitude_at(double col, unsigned depth)
{
    return col / side_of(depth) * 360 - 180;
}

static inline double latitude_at(double row, unsigned depth)
{
    return atan(sinh(PI * (1 - 2 * row / side_of(depth)))) * (180 / PI);
}

/* The inverse of latitude_at, as a share of the map's side. It rounds differently. */
static inline double share_above(double lat)
{
    const double sine = sin(lat * (PI / 180));
    return 0.5 - log((1 + sine) / (1 - sine)) * (0.25 / PI);
}

/* False if a share of the map's side, from -1 to 2, is over 0.002 of a cell from every edge at
 * depth 32, and so from those at every depth. That is far more than rounding can add up to. */
static inline bool may_be_near_edge(double share)
{
    const double cells = (share + 1) * side_of(32) + 0.002;
    return cells - (double)(int64_t)cells < 0.004;
}

#endif
