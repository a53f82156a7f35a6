/* A depth-first walk over the cells that an outline passes through, which gives a cover as runs of
 * Z-order indexes. It holds a list of edges for each depth, and no cells. */
#ifndef REGION_SHAPE_WALK_H
#define REGION_SHAPE_WALK_H

#include "region/index_run.h"
#include "region/outline.h"

/* A cell that is partly covered, or at the bottom of the stack the one to start from. */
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

/* A zeroed walk is ready to begin, and keeps its memory from one shape to the next. */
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

/* A cell at depth `grain` that is partly covered gives one run, from its first covered cell to its
 * last. So with `depth` for the grain the runs are exact, and a lesser one is quicker. */
void shape_walk_begin(shape_walk *self, const outline *edges, unsigned depth, cover_rule rule,
                      unsigned grain);

/* Runs ascend, and may touch. */
bool shape_walk_next(shape_walk *self, index_run *run);

/* The number of cells in the cover, or some number above the limit. The walk must be begun again
 * afterwards. */
uint128 shape_walk_count(shape_walk *self, const outline *edges, unsigned depth, cover_rule rule,
                         uint128 limit);

/* About how many cells the edges pass through, if that is above the limit, and otherwise 0. A count
 * does not follow the edges that run along a row or a column. */
uint64_t shape_walk_excess_length(const outline *edges, unsigned depth, bool is_counting,
                                  uint64_t limit);

void shape_walk_free(shape_walk *self);

#endif
