/* libquadbatch: exact arithmetic on quadtree cells.
 *
 * A cell is one square of a grid of 2^depth by 2^depth, depth 0 to 64. Row 0 is the top and
 * column 0 the left, so the map tile z/x/y is the cell {y, x, z}. Quadrant strings, quadkeys and
 * the Z-order and Hilbert indexes are encodings of those three numbers.
 *
 * No function allocates, prints or keeps global state. One that fails leaves its results
 * untouched. Pointers must not be null. */
#ifndef QUADBATCH_H
#define QUADBATCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The release that this header is from. qb_version gives that of the library that is running. */
#define QB_VERSION_MAJOR 2
#define QB_VERSION_MINOR 0
#define QB_VERSION_PATCH 0

#define QB_MAX_DEPTH 64
#define QB_MAX_DEGREES_DEPTH 32
#define QB_MAX_PMTILES_DEPTH 31
#define QB_MAX_QUADBIN_DEPTH 26
#define QB_MAX_AXES 8

/* Room for any quadrant string or quadkey, with its terminator. */
#define QB_DIGITS_SIZE 65

/* Room for any index in decimal, with its terminator. */
#define QB_DECIMAL_SIZE 40

typedef enum qb_status {
    QB_OK = 0,
    QB_OFF_GRID = 1,     /* the move would leave the grid */
    QB_BAD_DEPTH = 2,    /* past the encoding's limit, or on the wrong side of the cell's depth */
    QB_OUT_OF_RANGE = 3, /* a row, column, index or coordinate that the grid does not have */
    QB_MALFORMED = 4     /* a wrong digit, or wrong fixed bits */
} qb_status;

typedef struct qb_cell {
    uint64_t row, col;
    uint8_t depth;
} qb_cell;

/* An unsigned number of 128 bits. */
typedef struct qb_index {
    uint64_t high, low;
} qb_index;

/* A distance of up to 2^64 - 1 cells either way. */
typedef struct qb_offset {
    uint64_t magnitude;
    bool negative;
} qb_offset;

/* WGS 84 degrees. */
typedef struct qb_bounds {
    double west, south, east, north;
} qb_bounds;

/* Inclusive. A col_min above col_max runs over the east edge and on from the west. */
typedef struct qb_box {
    uint64_t row_min, col_min, row_max, col_max;
    uint8_t depth;
} qb_box;

/* Values */

/* "MAJOR.MINOR.PATCH". It is never freed. */
const char *qb_version(void);

/* A few words of English that are never freed. Their wording may change. */
const char *qb_status_text(qb_status status);

qb_offset qb_offset_from_int64(int64_t distance);

/* Reading takes digits alone: no sign or space. Writing returns the number of digits. */
qb_status qb_index_from_decimal(const char *digits, size_t length, qb_index *index);
size_t qb_index_to_decimal(qb_index index, char digits[QB_DECIMAL_SIZE]);

/* Cells */

/* The cell {row, col, depth}, if the grid has it. */
qb_status qb_cell_from_grid(unsigned depth, uint64_t row, uint64_t col, qb_cell *cell);

/* Moves a cell dx columns right and dy rows up. The wrapped form joins the east and west edges. */
qb_status qb_cell_move(qb_cell cell, qb_offset dx, qb_offset dy, qb_cell *moved);
qb_status qb_cell_move_wrapped(qb_cell cell, qb_offset dx, qb_offset dy, qb_cell *moved);

/* The move that takes a cell to a target of the same depth. The wrapped form goes the shorter way
 * round, and west on a tie. */
qb_status qb_cell_offset(qb_cell cell, qb_cell target, qb_offset *dx, qb_offset *dy);
qb_status qb_cell_offset_wrapped(qb_cell cell, qb_cell target, qb_offset *dx, qb_offset *dy);

/* The ancestor at a depth, which may be the cell's own. */
qb_status qb_cell_parent(qb_cell cell, unsigned depth, qb_cell *parent);

/* Encodings */

/* A digit a level: 1 NE, 2 NW, 3 SW, 4 SE. */
qb_status qb_cell_from_quadrant(const char *digits, size_t length, qb_cell *cell);
qb_status qb_cell_to_quadrant(qb_cell cell, char digits[QB_DIGITS_SIZE]);

/* A digit a level: 0 NW, 1 NE, 2 SW, 3 SE. */
qb_status qb_cell_from_quadkey(const char *digits, size_t length, qb_cell *cell);
qb_status qb_cell_to_quadkey(qb_cell cell, char digits[QB_DIGITS_SIZE]);

/* The Morton index, with the column in the even bits. */
qb_status qb_cell_from_zorder(qb_index index, unsigned depth, qb_cell *cell);
qb_status qb_cell_to_zorder(qb_cell cell, qb_index *index);

/* Oriented as in PMTiles: depth 1 runs NW, SW, SE, NE. */
qb_status qb_cell_from_hilbert(qb_index index, unsigned depth, qb_cell *cell);
qb_status qb_cell_to_hilbert(qb_cell cell, qb_index *index);

qb_status qb_cell_from_pmtiles(uint64_t id, qb_cell *cell);
qb_status qb_cell_to_pmtiles(qb_cell cell, uint64_t *id);

qb_status qb_cell_from_quadbin(uint64_t id, qb_cell *cell);
qb_status qb_cell_to_quadbin(qb_cell cell, uint64_t *id);

/* Z order in more dimensions */

/* The Morton index of a point with 2 to QB_MAX_AXES coordinates of `depth` bits each. The first has
 * the lowest bit, so {col, row} gives a cell's index. Another number of axes is QB_OUT_OF_RANGE. A
 * depth past 64, or past 128 bits in all, is QB_BAD_DEPTH. */
qb_status qb_interleave(const uint64_t *coords, size_t axes, unsigned depth, qb_index *index);
qb_status qb_deinterleave(qb_index index, size_t axes, unsigned depth, uint64_t *coords);

/* Map tiles, on Web Mercator */

/* The cell whose bounds hold the point. A cell owns its west and north edges. Longitude 180 is in
 * the last column, and latitudes between the map's edge and a pole are in the edge rows. */
qb_status qb_cell_from_point(double lon, double lat, unsigned depth, qb_cell *cell);

/* The centre of the cell. */
qb_status qb_cell_to_point(qb_cell cell, double *lon, double *lat);
qb_status qb_cell_to_bounds(qb_cell cell, qb_bounds *bounds);

/* The cells that the bounds touch, leaving out those that only their east or south edge meets.
 * West above east crosses the 180th meridian. */
qb_status qb_box_from_bounds(qb_bounds bounds, unsigned depth, qb_box *box);

/* Iterators
 *
 * Declare one on the stack, begin it, and call next until that returns false. They may be copied
 * and need no clean-up. `total` is the number of results, or UINT64_MAX if there are at least that
 * many. All other members are private. */

typedef struct qb_children {
    uint64_t total;
    qb_cell next;
    uint64_t varying_bits;
    bool done;
} qb_children;

/* The descendants at a depth, which may be the cell's own, in Z order. */
qb_status qb_children_begin(qb_children *children, qb_cell cell, unsigned depth);
bool qb_children_next(qb_children *children, qb_cell *child);

typedef struct qb_neighbors {
    uint64_t total;
    qb_cell centre;
    uint64_t west, last_step, last_row, row, step;
    bool done;
} qb_neighbors;

/* The square around a cell, row by row from the north-west, without the cell itself or cells off
 * the grid. Wrapped neighbours come once each, under their nearest offset, west on a tie. */
qb_status qb_neighbors_begin(qb_neighbors *neighbors, qb_cell cell, uint64_t radius, bool wrap);
bool qb_neighbors_next(qb_neighbors *neighbors, qb_cell *neighbor, qb_offset *dx, qb_offset *dy);

/* Private to qb_cover and qb_ranges. */
typedef struct qb_walk {
    qb_box box;
    uint64_t row, col;
    uint8_t top, level, edges[2 * QB_MAX_DEPTH + 1];
    bool done;
} qb_walk;

typedef struct qb_cover {
    uint64_t total;
    qb_walk walk;
    qb_children block;
    bool compact;
} qb_cover;

/* The cells of a box in Z order or, if compact, the fewest cells of mixed depth with its area. */
qb_status qb_cover_begin(qb_cover *cover, qb_box box, bool compact);
bool qb_cover_next(qb_cover *cover, qb_cell *cell);

typedef struct qb_ranges {
    uint64_t total;
    qb_walk walk;
    qb_index threshold;
    uint64_t ties_left;
    uint16_t has_wider[2 * QB_MAX_DEPTH + 1], has_tie[2 * QB_MAX_DEPTH + 1];
} qb_ranges;

/* The runs of Z-order indexes in a box, ascending. If max_ranges is not 0, at most that many runs
 * that hold the whole box and as few other cells as possible. */
qb_status qb_ranges_begin(qb_ranges *ranges, qb_box box, uint64_t max_ranges);
bool qb_ranges_next(qb_ranges *ranges, qb_index *first, qb_index *last);

#ifdef __cplusplus
}
#endif

#endif
