/* Tables of one column: plain lines, and bare WKT with a row for each shape. */
#ifndef FORMAT_LINES_READER_H
#define FORMAT_LINES_READER_H

#include "format/reader.h"

/* Takes the table for WKT if the text starts with a shape that has its last line to itself. */
bool wkt_table_recognise(table_source *from, problem *why);

#endif
