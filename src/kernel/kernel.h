/* The hot loops, each of which does one thing to a whole batch of rows.
 *
 * The loops are written once, in the *_loops.h files, from the small steps in primitives.h. Each
 * kernel (portable.c, avx2.c, neon.c) compiles them with its own versions of some steps, and the
 * best one that the CPU can run is chosen at start-up. A kernel has no state, so threads share it.
 *
 * The loops work in whole vectors, so they read up to BUFFER_SLACK bytes before and after a text,
 * and write as far past its end. Every text that they are given must therefore lie in a `buffer`
 * (text/buffer.h), which has that padding.
 *
 * A parser takes only the plainest spelling of a value. It marks any other as odd, and the caller
 * gives that one to text/parse.h, which reads it or says what is wrong. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include "quadbatch.h"
#include "text/buffer.h"

/* Small enough for a batch's columns to stay in the first-level cache. */
enum { BATCH_ROWS = 256 };
/* Indexing stops only between blocks of 64 bytes, and each byte may end a record. */
enum { MAX_COLUMNS = 65536, MAX_INDEXED = BATCH_ROWS + 64 };
enum { PRINTER_OVERRUN = 32 };

typedef struct {
    uint64_t row[BATCH_ROWS], col[BATCH_ROWS];
    uint8_t depth[BATCH_ROWS];
} cell_columns;

static inline qb_cell cell_at(const cell_columns *cells, size_t i)
{
    return (qb_cell){cells->row[i], cells->col[i], cells->depth[i]};
}

static inline void cell_put(cell_columns *cells, size_t i, qb_cell cell)
{
    cells->row[i] = cell.row;
    cells->col[i] = cell.col;
    cells->depth[i] = cell.depth;
}

/* How a value was written. A parser returns the union of its values' forms. */
enum { FORM_PLAIN = 0, FORM_NEGATIVE = 1, FORM_ODD = 2 };

/* Distances, as the parser of integers gives them. */
typedef struct {
    const uint64_t *magnitudes;
    const uint8_t *forms;
} offset_column;

/* The two ways to write base-4 digits. Each constant is its alphabet's lowest digit. */
typedef enum { QUADKEY_DIGITS = '0', QUADRANT_DIGITS = '1' } alphabet;

/* Where the fields of some CSV records end. The last fields may be part of a further record. */
typedef struct {
    size_t records, fields;
    bool has_quotes, has_returns;
    bool has_bare_quotes; /* as text, in a field that is not quoted */
    bool has_quoted_line_ends;
    uint32_t field_ends[MAX_COLUMNS + 80]; /* offsets, with room for one block too many */
} csv_index;

/* Some columns of indexed records, and how to write them. */
typedef struct {
    const char *text;
    const uint32_t *field_ends;
    const uint32_t *starts, *first_fields; /* for each record */
    size_t records;
    const uint32_t *columns;
    size_t column_count;
    char delimiter;
    bool keeps_bare_fields; /* none of those that have no quotes round them needs any */
} csv_selection;

/* Rows' printed results, which start `stride` bytes apart. Each ends with a delimiter. */
typedef struct {
    const char *first;
    size_t stride;
    char *const *ends;
} printed_slots;

/* A field as it is written, with any quotes. */
static inline span csv_field_at(const csv_selection *from, size_t record, size_t column)
{
    const uint32_t *end = from->field_ends + from->first_fields[record] + column;
    const uint32_t start = column == 0 ? from->starts[record] : end[-1] + 1;
    return (span){from->text + start, *end - start};
}

/* Map positions are fractions of the map's side, in units of 2^-PROJECTION_BITS, and are right to
 * within PROJECTION_ERROR units. */
enum { PROJECTION_BITS = 50, PROJECTION_ERROR = 1 << 10 };

/* The most bits that each of three axes can have in a 64-bit key. */
enum { NARROW_AXIS_BITS = 21 };

struct kernel {
    const char *name;
    bool (*is_supported)(void);

    /* Indexes up to MAX_INDEXED records from the start of the text. It stops before one with text
     * after a closing quote, and may stop before one with more than MAX_COLUMNS fields. */
    void (*index_records)(span text, char delimiter, csv_index *index);
    /* Makes spans of one column, in records that all have `stride` fields. `ends` points at the
     * column's entry for the first record, and the entry before that must exist. */
    void (*slice_fields)(const char *text, const uint32_t *ends, size_t stride, size_t count,
                         span *fields);
    /* Writes one or more columns of each record, quoted only where needed. */
    char *(*rewrite_records)(const csv_selection *from, char *to, span *written);
    /* Writes a line for each row: its `left` text, the delimiter unless that is 0, and then its
     * slot of `middle`, unless that is NULL, and of `right`. The line end replaces the last byte.
     */
    char *(*join_rows)(const span *left, char delimiter, const printed_slots *middle,
                       printed_slots right, size_t count, char *to);
    /* Whether a quote follows a space that follows the delimiter, a space or a control byte. */
    bool (*has_padded_quote)(span text, char delimiter);
    bool (*needs_quotes)(span text, char delimiter);
    /* Sets a bit for each byte that is not an ASCII letter, a digit or one of _ - . / */
    void (*mark_word_ends)(span text, uint8_t *bits);

    unsigned (*parse_integers)(const span *fields, size_t count, uint64_t *values, uint8_t *forms);
    unsigned (*parse_indexes)(const span *fields, size_t count, uint64_t *low, uint64_t *high,
                              uint8_t *forms);
    unsigned (*parse_decimals)(const span *fields, size_t count, double *values, uint8_t *forms);
    unsigned (*parse_digits)(const span *fields, size_t count, alphabet digits, cell_columns *cells,
                             uint8_t *forms);

    /* A printer writes value i at ends[i], adds the byte `after`, and moves ends[i] past that. It
     * may overwrite up to PRINTER_OVERRUN bytes beyond. The array of integers must have room for a
     * whole batch, since they are read four at a time. */
    void (*print_integers)(const uint64_t *values, size_t count, char after, char **ends);
    /* The values are within the limits of print_degrees in text/print.h. */
    void (*print_degrees)(const double *values, size_t count, char after, char **ends);
    void (*print_digits)(const cell_columns *cells, size_t count, alphabet digits, char after,
                         char **ends);

    /* Finds the rows and columns whose Z-order indexes are the cells' Hilbert indexes. */
    void (*hilbert_as_zorder)(const cell_columns *cells, size_t count, cell_columns *as_zorder);

    /* These work on four rows at a time, so their arrays must have room for a whole batch. */

    /* Moves cells, and sets a 1 for each that leaves the grid, or else a 0. */
    void (*move_cells)(const cell_columns *cells, size_t count, offset_column dx, offset_column dy,
                       const uint64_t *wrap, cell_columns *moved, uint8_t *has_left);
    /* Finds Z-order indexes, and tells whether they all fit 64 bits. */
    bool (*interleave)(const cell_columns *cells, size_t count, uint64_t *indexes);
    /* Finds the keys of points with three axes, and returns the union of the coordinates' bits. The
     * keys are right if that has no more than NARROW_AXIS_BITS. */
    uint64_t (*interleave_three)(const uint64_t *x, const uint64_t *y, const uint64_t *z,
                                 size_t count, uint64_t *keys);
    /* Takes one of the three axes out of such keys. */
    void (*gather_thirds)(const uint64_t *keys, size_t count, unsigned axis, uint64_t *values);
    /* Finds map positions. They mean nothing for a latitude past 85 or a longitude past 180. */
    void (*project)(const double *lon, const double *lat, size_t count, uint64_t *x, uint64_t *y);
};

extern const struct kernel kernel_portable, kernel_avx2, kernel_neon;

/* Those that were built, best first, ending with NULL. */
extern const struct kernel *const kernels[];

/* The named kernel or, for "auto", the best. NULL if it was not built or cannot run here. */
const struct kernel *kernel_find(const char *name);

#endif
