#include "table/header/row_names.h"

bool has_row_names(table_start *start, size_t at, char delimiter)
{
    preview *lines = &start->lines;
    if (preview_record(lines, at, delimiter, LINE_WANTED) != CSV_OK)
        return false;
    const size_t width = lines->record.count;
    at += lines->record.size + 1;
    return span_starts_with(preview_line(lines, &at, LINE_WANTED), SPAN("\"1\"")) &&
           preview_record(lines, at, delimiter, LINE_WANTED) == CSV_OK &&
           lines->record.count == width + 1;
}
