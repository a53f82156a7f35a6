/* R's write.table starts each row with its number, and gives that column no name. So every name
 * stands over the column before its own. */
#ifndef TABLE_HEADER_ROW_NAMES_H
#define TABLE_HEADER_ROW_NAMES_H

#include "table/header/start.h"

#define ROW_NAMES_COMPLAINT                                                                        \
    "the first row starts with \"1\" and has one field more than the header, as R's write.table "  \
    "writes row names, so the columns may be shifted; if so, write it with row.names = FALSE"

/* Whether the header at `at` looks as if it were written so. The preview's record is lost. */
bool has_row_names(table_start *start, size_t at, char delimiter);

#endif
