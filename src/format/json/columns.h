/* Finds a JSON table's column by its key. */
#ifndef FORMAT_READERS_JSON_COLUMNS_H
#define FORMAT_READERS_JSON_COLUMNS_H

#include "format/csv.h"

#define UNKNOWN_KEY UINT32_MAX

/* A zeroed one is empty and ready. */
typedef struct {
    csv_record names;
    uint32_t *slots; /* a hash table of column + 1, at most half full */
    size_t slot_count;
} json_columns;

/* Adds a column, unless one has this name already. Returns whether it did. */
bool json_columns_add(json_columns *self, span name);

/* Keys are matched exactly. UNKNOWN_KEY if no column has this one. */
uint32_t json_columns_find(const json_columns *self, span name);

void json_columns_free(json_columns *self);

#endif
