/* A column's name can mislead: a `hilbert` may hold PMTiles ids, and a `tile` may count from the
 * bottom. A table that also has each row's point, or its z, x and y, can show that. */
#ifndef TABLE_HEADER_SECOND_OPINION_H
#define TABLE_HEADER_SECOND_OPINION_H

#include "table/header/start.h"

/* Warns once if most of the first rows are placed elsewhere by such columns. The stream is at the
 * first row, and `where` is the header's place. */
void warn_of_second_opinion(table_start *start, const binding *used, const csv_record *names,
                            char delimiter, location where, const observer *to);

#endif
