/* The ways to write a cell or a box. */
#ifndef NOTATION_NOTATION_H
#define NOTATION_NOTATION_H

#include "batch/key.h"
#include "format/results.h"

typedef struct batch batch;
typedef struct row_area row_area;

enum { MAX_NOTATION_COLUMNS = 4 };

typedef struct {
    const char *name;
    column_type type;
    size_t width; /* the most that it prints */
    /* Appends the column, and the separator, to each result's text. */
    void (*print)(results *out, const struct kernel *kernel, char separator);
} notation_column;

typedef struct {
    const char *name;
    const char *other_name;
    const char *only_for; /* the one operation that can write it, or NULL */

    /* Reading turns a batch's values into its cells, and refuses the rows that hold none. Without
     * `depth` among its keys a notation carries its own. */
    key_set keys, options;
    key_set unparsed_keys; /* `read` takes these as text, whatever their type */
    void (*read)(batch *rows);
    /* For a box, a shape or a region: the rest of batch_area, given the depth and the rule. */
    bool (*find_area)(batch *rows, size_t row, row_area *found);

    /* Each column is printed for a whole batch in turn. Without any, it cannot be written. */
    notation_column columns[MAX_NOTATION_COLUMNS];

    unsigned deepest;
    bool is_degrees, omits_depth;
    bool binds_depth_header;
    bool is_fallback; /* a table's headers bind it only if they offer no other */
} notation;

/* How many notations one `to` can name. */
enum { MAX_CELL_NOTATIONS = 20 };

/* Each ends with NULL. */
extern const notation *const cell_notations[];
extern const notation *const box_notations[];
extern const notation *const centroid_notations[]; /* a box, and then cell_notations */

/* What an operation reads. */
typedef struct {
    const char *noun; /* for messages */
    const notation *const *notations;
    key example;            /* for a message that shows how to name a column */
    bool has_off_grid_mark; /* so the -1 that a move writes is read back as missing */
    bool is_region;
    const notation *preferred; /* optional: the one to bind, whatever else a header offers */
    const char *column_advice; /* optional: for a header that has none of its notations */
    const char *same_for_all;  /* optional: the warning for a table whose rows all get the job's */
} input_kind;

extern const input_kind cell_input, box_input;

extern const notation quadrant_notation, quadkey_notation, grid_notation, tile_notation,
    tms_notation, xyz_notation, mbtiles_notation, depth_notation, zorder_notation, hilbert_notation,
    pmtiles_notation, quadbin_notation, point_notation, bounds_notation, wkt_notation,
    mercator_notation, area_notation, offset_notation, grid_box_notation, degrees_box_notation,
    box_centroid_notation, shape_notation, point_shape_notation, shape_region_notation,
    cell_region_notation;

/* For a total, which reads no place. Every row is in the root. */
extern const notation no_place_notation;

/* Ignores case. NULL if there is none. */
const notation *notation_find(const notation *const *among, span name);

/* What to write for a name that notation_find does not know, or that cannot be read. */
phrase notation_advice(const notation *const *among, span name, bool to_read);

/* Each readable notation's keys: "quadrant | row, col | ...". */
phrase notation_key_lists(const notation *const *among);

size_t notation_column_count(const notation *self);

/* Replaces the text of some results with their columns in these notations. `width` is the room that
 * those take, separators included. */
void notations_print(const notation *const *in, size_t count, size_t width, char separator,
                     const struct kernel *kernel, results *out);

/* For the printers of an operation's own columns: appends numbers that are offsets, or else
 * indexes. */
void write_numbers(results *out, const struct kernel *kernel, const number_column *numbers,
                   bool are_offsets, char separator);

/* The printer of the results' first numbers, as indexes. */
void write_first_numbers(results *out, const struct kernel *kernel, char separator);

/* The room that one notation takes. */
size_t notation_width(const notation *self);

/* Whether the root's text is empty. */
static inline bool notation_hides_root(const notation *self)
{
    return self->columns[0].type == COLUMN_DIGITS;
}

/* The keys that tell this notation from the others. */
static inline key_set notation_own_keys(const notation *self)
{
    return self->keys & PLACE_KEYS;
}

#endif
