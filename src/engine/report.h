/* A list's or a sheet's report: a row for each result, which names its query. */
#ifndef ENGINE_REPORT_H
#define ENGINE_REPORT_H

#include "engine/dealer.h"
#include "job/report_columns.h"
#include "jobfile/list_reader.h"
#include "output/row_emitter.h"

/* It belongs to one worker, which keeps `queries`, `sheet_rows` and `kind` up to date. */
typedef struct {
    row_emitter *emitter;
    const report_column *columns;
    const query_block *queries; /* that are being answered */
    record_block *sheet_rows;   /* that they were made from; NULL for a list */
    const query_kind *kind;     /* of the one that report_write is given */
    buffer id;                  /* the job's name and a colon, and then room for a number */
    buffer fields;
    bool has_plain_rows;
} report_writer;

/* Also fills an array with a report_column for each column. */
bool report_layout_make(row_layout *self, buffer *columns, const struct job *job, problem *why);

/* For an emitter whose delivery has begun. */
void report_writer_init(report_writer *self, row_emitter *emitter, const report_column *columns);
void report_writer_free(report_writer *self);

/* Writes some results of one of the block's queries. */
void report_write(report_writer *self, size_t item, const row_block *rows, span message);

/* The fast twin of answering the block's queries one by one, from `item` on. It stops at the first
 * that it cannot write, and returns how many it wrote. */
size_t report_write_plain_rows(report_writer *self, size_t item, const placement *places,
                               size_t count);

#endif
