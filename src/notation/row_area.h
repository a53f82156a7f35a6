/* What a row of a box, a shape or a region stands for, to an operation that covers it.
 *
 * A shape may be huge, so a batch holds one at a time, and reads it only when its row is begun. */
#ifndef NOTATION_ROW_AREA_H
#define NOTATION_ROW_AREA_H

#include "batch/batch.h"
#include "region/area_cover.h"
#include "region/shape_reader.h"

#define AREA_KEYS (KEY_BIT(KEY_RULE) | KEY_BIT(KEY_SNAP) | KEY_BIT(KEY_WRAP))
#define CENTROID_KEYS (KEY_BIT(KEY_CENTROID) | KEY_BIT(KEY_SNAP) | KEY_BIT(KEY_WRAP))

/* Part of a batch, made when it is first needed. */
struct row_shape {
    shape paths;
    outline edges;
    size_t outlined_row; /* that `edges` are of, plus 1; or 0 */
};

/* A block of whole cells has quicker ways to be covered than an area has. */
struct row_area {
    bool is_box;
    qb_box box;
    area area;
};

/* At one of the row's depths. False if the row turns out to be bad or missing, and then it has that
 * state. An area lasts until another row's is asked for. */
bool batch_area(batch *rows, size_t row, unsigned depth, row_area *found);

/* These go round the walks of a row's area, as area_limit_walks and area_unlimit_walks do. The
 * second refuses the row, and returns false, if a walk was cut short. */
bool batch_limit_walks(const batch *rows, size_t row, area_cover *cover, area what,
                       bool is_counting);
bool batch_unlimit_walks(batch *rows, size_t row, area_cover *cover);

/* An operation's `end`, for a cursor whose first member is an area_cover. */
void area_cursor_end(void *cursor);

/* For an answer that has passed max_cells, and has not been counted further. */
void batch_refuse_large_area(batch *rows, size_t row);

/* The row's shape, which lasts until the next is read. NULL as above. */
const shape *batch_read_shape(batch *rows, size_t row);

/* The shape that was read last, or NULL if the batch's notation is not a shape. */
static inline const shape *batch_shape(const batch *rows)
{
    return rows->plan->from == &shape_notation ? &rows->shape->paths : NULL;
}

/* For notations: the area of the row's shape or, given bounds, of their polygon. */
bool batch_outline(batch *rows, size_t row, const qb_bounds *bounds, row_area *found);

/* A good row's box in degrees, within the map's limits, and snapped unless that is turned off. */
qb_bounds batch_bounds(const batch *rows, size_t row);

/* Refuses a row that is too deep for degrees. Returns whether the row is good. */
bool check_degrees_depth(batch *rows, size_t row);

#endif
