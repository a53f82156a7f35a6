/* The hot loops, built in portable C and for AVX2 or NEON, and chosen at run time.
 *
 * A kernel reads and writes padded text (see text/buffer.h). Its parsers take only the plainest
 * spelling of a value and mark the rest as odd, for text/parse.h to settle. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include "quadbatch.h"
#include "text/buffer.h"

/* Small enough for a batch's columns to stay in the first-level cache. */
enum { BATCH_ROWS = 256 };
enum { MAX_COLUMNS = 65536, MAX_INDEXED = BATCH_ROWS + 64 };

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

/* The value is the alphabet's lowest digit. */
typedef enum { QUADKEY_DIGITS = '0', QUADRANT_DIGITS = '1' } alphabet;

/* Where the fields of some CSV records end. The last fields may be part of a further record. */
typedef struct {
    size_t records, fields;
    bool has_quotes, has_returns;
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
} csv_selection;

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

struct kernel {
    const char *name;
    bool (*is_supported)(void);

    /* Indexes up to MAX_INDEXED records from the start of the text. It stops before one with text
     * after a closing quote, and may stop before one with more than MAX_COLUMNS fields. */
    void (*index_records)(span text, char delimiter, csv_index *index);
    /* Finds the fields that end at every stride-th offset, each just after the offset before. */
    void (*slice_fields)(const char *text, const uint32_t *ends, size_t stride, size_t count,
                         span *fields);
    /* Writes one or more columns of each record, quoted only where needed. */
    char *(*rewrite_records)(const csv_selection *from, char *to, span *written);
    /* Writes each left text, a delimiter unless that is 0, and a right text from a slot. The last
     * byte of that becomes a line end. */
    char *(*join_rows)(const span *left, char delimiter, const char *slots, size_t stride,
                       char *const *slot_ends, size_t count, char *to);
    bool (*needs_quotes)(span text, char delimiter);
    /* Sets a bit for each byte that is not an ASCII letter, a digit or one of _ - . / */
    void (*mark_word_ends)(span text, uint8_t *bits);

    unsigned (*parse_integers)(const span *fields, size_t count, uint64_t *values, uint8_t *forms);
    unsigned (*parse_indexes)(const span *fields, size_t count, uint64_t *low, uint64_t *high,
                              uint8_t *forms);
    unsigned (*parse_decimals)(const span *fields, size_t count, double *values, uint8_t *forms);
    unsigned (*parse_digits)(const span *fields, size_t count, alphabet digits, cell_columns *cells,
                             uint8_t *forms);

    /* The printers write at each of `ends`, add the byte `after`, and advance it. The values
     * have room for a whole batch. */
    void (*print_integers)(const uint64_t *values, size_t count, char after, char **ends);
    void (*print_digits)(const cell_columns *cells, size_t count, alphabet digits, char after,
                         char **ends);

    /* Finds the rows and columns whose Z-order indexes are the cells' Hilbert indexes. */
    void (*hilbert_as_zorder)(const cell_columns *cells, size_t count, cell_columns *as_zorder);

    /* These two round the count up to a multiple of four. */

    /* Finds Z-order indexes, and tells whether they all fit 64 bits. */
    bool (*interleave)(const cell_columns *cells, size_t count, uint64_t *indexes);
    /* Positions for latitudes within 85 degrees and longitudes within 180. */
    void (*project)(const double *lon, const double *lat, size_t count, uint64_t *x, uint64_t *y);
};

extern const struct kernel kernel_portable, kernel_avx2, kernel_neon;

/* Those that were built, best first, ending with NULL. */
extern const struct kernel *const kernels[];

/* The named kernel or, for "auto", the best. NULL if it was not built or cannot run here. */
const struct kernel *kernel_find(const char *name);

#endif
