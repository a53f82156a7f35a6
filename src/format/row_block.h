/* Rows between being answered and being written.
 *
 * A row has up to four parts, in this order: the columns that are kept from its input, its result's
 * printed columns, values that are attached to it, and its status. A block only points at these, so
 * a writer copies each byte once. */
#ifndef FORMAT_ROW_BLOCK_H
#define FORMAT_ROW_BLOCK_H

#include "format/csv/csv.h"
#include "format/reader.h"
#include "format/results.h"
#include "format/row_state.h"

/* A job's output columns. It is made before workers start, and then does not change. */
typedef struct {
    schema columns;
    uint32_t *kept; /* the input's columns that pass through */
    size_t kept_count, printed_count, attached_count;
    size_t table_count;     /* of the input's columns, the first so many are a table's own */
    bool keeps_all;         /* in their own order */
    bool keeps_late_fields; /* which the input has beyond its columns */
    bool has_groups;        /* of a count, in place of kept columns */
    bool has_status;
    bool lacks_header;   /* as its table has proved to */
    bool is_full_report; /* so as `lines` it is its result alone */

    /* For CSV */
    char delimiter;
    formula_rule escaping;
    const struct reader *reader; /* that the kept columns' names came from, or NULL */
} row_layout;

/* The rule for text that this reader gave. A CSV's own fields were as live before. */
static inline formula_rule row_layout_escaping(const row_layout *self, const struct reader *from)
{
    return self->escaping == ESCAPE_FORMULAS && from == &csv_reader ? ESCAPE_NOTHING
                                                                    : self->escaping;
}

#define EACH_ITS_OWN SIZE_MAX

/* Rows are numbered from `first` up to `end`, as their results are. */
typedef struct {
    size_t first, end;
    record_block *records; /* NULL if no table was read */
    size_t source;         /* the record of all the rows, or EACH_ITS_OWN */
    results *found;        /* NULL if they have no result */
    const field *attached; /* for a single row, in place of its result's */
    const uint8_t *states; /* of each row, as it was evaluated; or NULL if all are in `evaluated` */
    row_state evaluated;
    row_state status; /* overrides that if it is worse than missing, as after an expect */
} row_block;

static inline size_t row_source(const row_block *self, size_t row)
{
    return self->source == EACH_ITS_OWN ? row : self->source;
}

static inline row_state row_evaluated(const row_block *self, size_t row)
{
    return self->states ? self->states[row] : self->evaluated;
}

static inline row_state row_status(const row_block *self, size_t row)
{
    const row_state evaluated = row_evaluated(self, row);
    return self->status > ROW_MISSING ? self->status : evaluated;
}

static inline bool row_has_result(const row_block *self, size_t row)
{
    return self->found && row_evaluated(self, row) < ROW_MISSING;
}

/* Fills one value for each of the layout's columns. They last until the next call. */
void row_read_fields(const row_block *self, const row_layout *layout, size_t row, field *values);

void row_layout_free(row_layout *self);

#endif
