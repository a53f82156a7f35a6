/* The start of a table in JSON Lines, JSON or GeoJSON: its columns and their binding. */
#ifndef TABLE_FORMATS_JSON_HEAD_H
#define TABLE_FORMATS_JSON_HEAD_H

#include "table/formats/late_keys.h"
#include "table/head.h"

/* What a job's first JSON table has settled for the later ones, whose keys may come in another
 * order or be absent. A zeroed one is ready. */
typedef struct {
    csv_record names; /* empty until then */
    size_t hidden_count;
    bool has_tile_arrays;
    binding binding;
    late_keys late_keys;
} json_inputs;

/* Warnings go to `to`, which may be NULL. */
bool json_head_read(table_head *head, const struct job *job, table_source *from,
                    json_inputs *earlier, const observer *to, problem *why);

void json_inputs_free(json_inputs *self);

#endif
