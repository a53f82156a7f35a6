/* The printers of a cell's centre, edges and outline, in degrees. */
#ifndef NOTATION_DEGREE_COLUMNS_H
#define NOTATION_DEGREE_COLUMNS_H

#include "format/results.h"
#include "kernel/cell_degrees.h"

enum { WKT_WIDTH = RING_WIDTH + sizeof "POLYGON(())" };

void write_centre_longitudes(results *out, const struct kernel *kernel, char separator);
void write_centre_latitudes(results *out, const struct kernel *kernel, char separator);
void write_west_edges(results *out, const struct kernel *kernel, char separator);
void write_south_edges(results *out, const struct kernel *kernel, char separator);
void write_east_edges(results *out, const struct kernel *kernel, char separator);
void write_north_edges(results *out, const struct kernel *kernel, char separator);
void write_wkt(results *out, const struct kernel *kernel, char separator);

#endif
