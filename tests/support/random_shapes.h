/* Seeded shapes in a small window of cells, with corners on the cells' edges, corners and centres,
 * or one double to either side. */
#ifndef TESTS_RANDOM_SHAPES_H
#define TESTS_RANDOM_SHAPES_H

#include "region/shape.h"
#include "support/random.h"

/* Up to 6 cells each way. It is often at the edge or in the middle of the map. */
qb_box random_window(random_state *random, unsigned depth);

/* Adds a path, which may cross itself. With `nudges`, a coordinate may be one double out. */
void add_random_path(shape *to, random_state *random, qb_box window, path_kind kind, bool nudges);

#endif
