/* The layout of a table with no header, from its first rows. */
#ifndef TABLE_HEADER_HEADLESS_H
#define TABLE_HEADER_HEADLESS_H

#include "table/header/start.h"

/* The delimiter of the rows from `first` on, which is the place of a line that is not blank. */
char headless_delimiter(table_start *start, const binding *bound, size_t first);

/* The number of columns that most of those rows have. A tie goes to the earlier row. */
size_t headless_width(table_start *start, const binding *bound, size_t first, char delimiter);

#endif
