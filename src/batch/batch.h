/* Rows that share a plan, in columns. The caller fills `fields` for the plan's varying keys; each
 * stage then runs over all the rows: text to values, values to cells, cells to results. */
#ifndef BATCH_BATCH_H
#define BATCH_BATCH_H

#include "batch/lost_zeros.h"
#include "batch/plan.h"
#include "format/row_state.h"

/* Beside the kernel's forms: a range of depths, from `high` up to `low`. */
enum { FORM_RANGE = 2 * FORM_ODD };

typedef struct {
    span fields[BATCH_ROWS];
    union {
        uint64_t low[BATCH_ROWS];
        double degrees[BATCH_ROWS];
    };
    uint8_t forms[BATCH_ROWS]; /* FORM_PLAIN, FORM_NEGATIVE or FORM_RANGE */
    bool may_be_negative;
    uint64_t high[BATCH_ROWS]; /* of an index */
} key_column;

/* It belongs to one worker. Each of `fields` is padded: see text/buffer.h. */
struct batch {
    const struct plan *plan;
    const struct kernel *kernel;
    size_t count;
    size_t constant_rows; /* how many rows the plan's constants have been copied to */
    bool explains;        /* whether anyone will read the messages */

    bool is_printed; /* the results have their text */
    bool has_ranges; /* of depths, in any row */

    uint8_t states[BATCH_ROWS + 8]; /* with room to be read a word at a time */
    uint8_t blamed[BATCH_ROWS];     /* the key that a message is about, or NO_KEY */
    extent messages[BATCH_ROWS];
    buffer message_text;
    quadkey_summary quadkeys;
    bool has_decimal_comma; /* in any degrees that it has read */
    bool has_grouped_whole; /* it has read a whole number like 1.000 as 1 */
    problem failure;        /* of a row that is refused, if the job cannot go on */

    cell_columns cells;       /* for a box, its north-west cell */
    cell_columns far_corners; /* a box's south-east cell */
    struct {
        double lon[BATCH_ROWS], lat[BATCH_ROWS];
    } points;                /* in place of cells, for an operation that uses points themselves */
    struct row_shape *shape; /* see notation/row_area.h */
    batch *other_places;     /* see table/row_checks.c */
    results results;
    void *cursor;
    const operation *cursor_owner;
    key_column columns[KEY_COUNT];
};

batch *batch_new(const struct kernel *kernel);
void batch_free(batch *self);
void batch_use_plan(batch *self, const struct plan *plan);

/* Makes every row good again, ready to be filled. */
void batch_clear(batch *self);

/* The first row from `row` on whose state is `least` or worse, or else the count. The states are
 * read a word at a time, so they need room after them. */
size_t find_state(const uint8_t *states, size_t count, size_t row, row_state least);

static inline size_t batch_find_state(const batch *self, size_t row, row_state least)
{
    return find_state(self->states, self->count, row, least);
}

static inline span batch_message(const batch *self, size_t row)
{
    return self->explains ? buffer_part(&self->message_text, self->messages[row]) : SPAN("");
}

/* For notations and operations */

/* Makes a good row an error. A table may have millions of bad rows and shows only a few, so the
 * message and its arguments are only evaluated if the batch `explains`. */
#define REFUSE_ROW(rows, row, key, ...)                                                            \
    (batch_refuse(rows, row, key) ? batch_explain(rows, row, __VA_ARGS__) : (void)0)

bool batch_refuse(batch *self, size_t row, key blamed);
void batch_explain(batch *self, size_t row, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool row_is_good(const batch *self, size_t row)
{
    return self->states[row] == ROW_OK;
}

/* A value as it was written, for a message. */
static inline phrase batch_quote(const batch *self, size_t row, key which)
{
    return quoted(self->columns[which].fields[row]);
}

static inline qb_offset batch_offset(const batch *self, size_t row, key which)
{
    return (qb_offset){self->columns[which].low[row], self->columns[which].forms[row] & 1};
}

/* The start of a range of depths, or else the depth itself. */
static inline unsigned batch_shallowest(const batch *self, size_t row, key which)
{
    const key_column *values = &self->columns[which];
    return (unsigned)(values->forms[row] == FORM_RANGE ? values->high : values->low)[row];
}

/* "9" or "9-12", for a message. */
static inline phrase batch_depths(const batch *self, size_t row, key which)
{
    const unsigned first = batch_shallowest(self, row, which);
    const unsigned last = (unsigned)self->columns[which].low[row];
    return first == last ? phrase_of("%u", last) : phrase_of("%u-%u", first, last);
}

/* An operation with both a map and a cursor needs the cursor only for ranges of depths. */
static inline bool batch_uses_cursor(const batch *self)
{
    return self->plan->op->begin && (!self->plan->op->map || self->has_ranges);
}

static inline qb_box batch_box(const batch *self, size_t row)
{
    return (qb_box){self->cells.row[row], self->cells.col[row], self->far_corners.row[row],
                    self->far_corners.col[row], self->cells.depth[row]};
}

/* Marks a table's row as missing if this value is, or if the row's cell is an off-grid mark. */
bool batch_mark_if_missing(batch *self, size_t row, key which);

/* For text that is no value of its kind at all. Unlike other faults, it is an error even in a row
 * that has a missing value. */
#define REFUSE_JUNK(rows, row, key, ...)                                                           \
    (batch_forget_missing(rows, row), REFUSE_ROW(rows, row, key, __VA_ARGS__))

static inline void batch_forget_missing(batch *self, size_t row)
{
    if (self->states[row] == ROW_MISSING)
        self->states[row] = ROW_OK;
}

/* Parses one key's fields into its values. */
void batch_read_column(batch *self, key which);

#endif
