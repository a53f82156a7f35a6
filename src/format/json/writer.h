/* A row as a JSON object, for the writers of JSON Lines, JSON and GeoJSON. */
#ifndef FORMAT_JSON_WRITER_H
#define FORMAT_JSON_WRITER_H

#include "format/writer.h"

/* With no spaces and no line end. */
void json_add_row(row_encoder *self, const row_block *rows, size_t row, buffer *out);

#endif
