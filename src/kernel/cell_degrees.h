/* The degrees of a batch of cells, one edge or middle at a time. They are the same doubles that the
 * plain twins, qb_cell_to_point and qb_cell_to_bounds, give. No cell may be deeper than
 * QB_MAX_DEGREES_DEPTH. */
#ifndef KERNEL_CELL_DEGREES_H
#define KERNEL_CELL_DEGREES_H

#include "kernel/kernel.h"
#include "text/print.h"

/* Each value is how many half cells the line is from the north-west corner. */
typedef enum { WEST_OR_NORTH = 0, MIDDLE = 1, EAST_OR_SOUTH = 2 } cell_line;

void find_longitudes(const cell_columns *cells, size_t count, cell_line line, double *longitudes);
void find_latitudes(const cell_columns *cells, size_t count, cell_line line, double *latitudes);

/* What stands between a corner's two numbers, and between corners: {' ', ","} for WKT. */
typedef struct {
    char within;
    char between[4];
} ring_punctuation;

/* The most that print_rings writes for a cell. */
enum { RING_WIDTH = 5 * (2 * DEGREES_WIDTH + sizeof(ring_punctuation)) };

/* Prints each cell's outline as five corners, counter-clockwise from the south-west, with nothing
 * before the first number or after the last. It uses `ends` as a kernel's printers do. */
void print_rings(const struct kernel *kernel, const cell_columns *cells, size_t count,
                 ring_punctuation marks, char **ends);

#endif
