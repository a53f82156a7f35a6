/* A file of bare WKT as a table of one column, with a row for each shape. */
#ifndef FORMAT_LINES_WKT_READER_H
#define FORMAT_LINES_WKT_READER_H

#include "format/reader.h"

extern const struct reader wkt_reader;

/* Makes it the table's reader if the text starts with a shape that has its last line to itself. */
bool wkt_table_recognise(table_source *from, problem *why);

#endif
