/* Which column of a table each key is read from. */
#ifndef TABLE_BINDING_H
#define TABLE_BINDING_H

#include "batch/batch.h"
#include "job/step.h"
#include "output/observer.h"
#include "table/names.h"

#define NO_CELL_ADVICE "; to count with no cell, make to empty (--to '')"
#define SHEET_ADVICE "to run each row's own op, as a sheet, name no operation and no from"

typedef struct {
    const notation *from;
    bool is_sheet;             /* so it has no notation, and no key but op: see engine/sheet.h */
    bool is_stated;            /* by the job's `from` */
    bool is_from_earlier_cell; /* so its place has no columns */
    key_set keys;
    key_set compared; /* only checked against what is read: `op`, and the keys of other places */
    uint32_t columns[KEY_COUNT];
} binding;

static inline void binding_add(binding *self, key which, uint32_t column)
{
    self->keys |= KEY_BIT(which);
    self->columns[which] = column;
}

/* Binds the job's keys, or says why it cannot. The first row may be empty. It can show that a
 * column does not hold what its name says. */
bool binding_by_header(binding *self, const struct step *step, const csv_record *names,
                       const csv_record *first_row, location where, problem *why);

/* The same for a line that only may be the header, so the first of any choices is taken. Returns
 * whether it has the columns that the job needs. */
bool binding_try_header(binding *self, const struct step *step, const csv_record *names);

/* For a step that follows another. A binding that has a notation has its place already, and gets
 * only the other keys. Those that are `spent` take no column by its name. */
bool binding_after_step(binding *self, const struct step *step, const csv_record *names,
                        key_set spent, problem *why);

/* Adds the keys that the job's `columns` names. */
bool binding_add_mapped(binding *self, const struct step *step, const csv_record *names,
                        location where, problem *why);

/* For a table with no header. */
bool binding_by_position(binding *self, const struct step *step, problem *why);

/* Adds the operation's own keys to that, if they may follow the cell's in a table this wide. */
void binding_add_trailing(binding *self, const struct step *step, size_t width);

/* Refuses a table that leaves in doubt what the operation is to do. `names` may be empty. */
bool binding_check_operation(const binding *self, const struct step *step, const csv_record *names,
                             location where, problem *why);

/* Notes each column that the job has passed over for a value, or for a column's name. */
void binding_tell_overrides(const binding *self, const struct step *step, const csv_record *names,
                            location where, const observer *to);

/* Gives the nth of the columns that a step names beside its keys, as in `by` and `sum`. False past
 * the last. */
bool step_named_column(const struct step *step, size_t nth, span *name);

/* Whether a name is a key's, or one that the step's `columns` gives. */
bool step_knows_name(const struct step *step, span name);

/* Advice to choose between two notations, by `from` or, for a region, by `region_from`. */
phrase advise_on_from(const operation *op, const notation *one, const notation *other);

/* Whether a field starts as WKT, hex WKB or GeoJSON does, and as no cell or number can. */
bool looks_like_shape(span text);

/* Starts a batch on these rows, with their faults and the columns of its keys. */
void binding_fill_batch(const binding *self, record_block *records, batch *rows);

/* The keys that are read from a column. */
key_set binding_keys_at(const binding *self, uint32_t column);

static inline bool binding_reads_column(const binding *self, uint32_t column)
{
    return binding_keys_at(self, column) != 0;
}

bool binding_equals(const binding *a, const binding *b);

/* How many columns it takes to hold them all. */
size_t binding_width(const binding *self);

/* How many different columns it reads. */
size_t binding_column_count(const binding *self);

#endif
