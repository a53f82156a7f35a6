/* The cover of a shape or a region: as cells, compact cells or ranges, or only its size.
 *
 * All of these are made from one stream of runs, so no cell is sorted or held. */
#ifndef REGION_AREA_COVER_H
#define REGION_AREA_COVER_H

#include "kernel/kernel.h"
#include "region/cell_set.h"
#include "region/outline.h"

/* A partly covered cell on the stack of a shape_walk. The bottom one is the cell to start from. */
typedef struct {
    qb_cell cell;
    qb_bounds reach;
    lon_lat centre;
    uint64_t index; /* of the cell, in Z order */
    clipped_list quarters[4];
    size_t lists_end; /* of the words that it and the frames under it use */
    /* A bit for each quarter: those that may have cells of the cover, and those yet to be seen. */
    unsigned quarters_met, quarters_left;
    unsigned doublings; /* when counting, it stands for 2^doublings cells that are alike */
} walk_frame;

enum { REMEMBERED_LATITUDES = 512 };

/* The work of splitting a cell is this, and one for each word of its list. */
enum { WORK_OF_A_SPLIT = 8 };

/* A depth-first walk over the cells that an outline passes through, which gives a cover as runs of
 * Z-order indexes. It holds a list of edges for each depth, and no cells.
 *
 * A zeroed walk is ready to begin, and keeps its memory from one shape to the next. */
typedef struct {
    const outline *outline;
    unsigned depth, grain;
    cover_rule rule;
    bool is_counting;
    /* A walk that is limited ends early once `work_left` is below 0. Both last from one beginning
     * to the next. */
    bool is_limited;
    int64_t work_left;
    edge_lists lists;
    walk_frame frames[QB_MAX_DEGREES_DEPTH + 2];
    size_t height;
    struct {
        uint64_t row; /* of the cell, below a bit that marks its depth */
        double latitude;
    } centres[REMEMBERED_LATITUDES];
} shape_walk;

/* What to cover, and how. One of the pointers is set. An outline goes to depth 32. */
typedef struct {
    const outline *outline;
    const cell_set *cells;
    unsigned depth;
    cover_rule rule;
} area;

/* A zeroed cover is ready. It keeps its memory until it is freed, and belongs to one thread. */
typedef struct {
    area area;
    shape_walk walk;
    size_t next_piece;
    index_run ahead, current; /* the next run to join, and what is left of the last to be joined */
    bool has_ahead, has_current;
    uint128 narrowest_gap;   /* between ranges; narrower ones are filled */
    uint64_t narrowest_left; /* how many gaps of just that width stay open */
    uint64_t long_walk;      /* the cells along the outline, while its walks are limited */
} area_cover;

/* A number of cells. It wraps to 0 for the whole grid at depth 64 alone. */
typedef struct {
    uint128 count;
    bool wrapped;
} cover_size;

void area_cover_free(area_cover *self);

/* Some walks need only a little of an outline, however long it is. So if this one has more than
 * `most_cells` along it, the walks that follow are given a fraction of a second's work, and this
 * returns true. */
bool area_limit_walks(area_cover *self, area what, bool is_counting, uint64_t most_cells);

/* Lifts that limit. Returns 0 if it was not met. Otherwise the walks' answers mean nothing, and
 * this returns about how many cells are along the outline. */
uint64_t area_unlimit_walks(area_cover *self);

cover_size area_size(area_cover *self, area what);

/* How many cells the cover has, or UINT64_MAX as soon as that is known to be above the limit. */
uint64_t area_count(area_cover *self, area what, bool compact, uint64_t limit);

/* A number that the cover's cells do not pass, found at a small part of the cost of counting them;
 * or UINT64_MAX if that would be above the limit. */
uint64_t area_count_roughly(area_cover *self, area what, uint64_t limit);

/* The smallest cell that holds the cover. False if that is empty. */
bool area_enclose(area_cover *self, area what, qb_cell *cell);

/* After this, the next two add cells to the `count` that a batch has, in Z order, and return the
 * new count. The cover has ended if the batch is not full. */
void area_cover_begin(area_cover *self, area what);
size_t area_cover_next_cells(area_cover *self, cell_columns *cells, size_t count);
size_t area_cover_next_compact(area_cover *self, cell_columns *cells, size_t count);

/* Ranges are chosen as qb_ranges_begin does, and counted as area_count does. */
uint64_t area_ranges_begin(area_cover *self, area what, uint64_t max_ranges, uint64_t limit);
bool area_cover_next_range(area_cover *self, index_run *range);

#endif
