/* The names and types of a table's columns, and the values that stand in them. */
#ifndef FORMAT_SCHEMA_H
#define FORMAT_SCHEMA_H

#include "format/csv/csv.h"

typedef enum {
    COLUMN_TEXT,   /* a user's text, or text that has some in it */
    COLUMN_DIGITS, /* a quadrant or a quadkey, whose leading zeros count */
    COLUMN_TILE,   /* z/x/y */
    COLUMN_INDEX,  /* a whole number that is a cell's name, and may pass 2^53 */
    COLUMN_NUMBER,
    COLUMN_DEGREES,
    COLUMN_MEASURE, /* of a cell, in metres or square kilometres */
    COLUMN_WKT,
    COLUMN_RESULT,     /* a report's, with all of a result's columns in it */
    COLUMN_UNCOMPARED, /* a report's echo or message, which no baseline compares */
} column_type;

/* A zeroed one is empty and ready. */
typedef struct {
    csv_record names;
    buffer types; /* a byte each */
} schema;

typedef enum {
    FIELD_TEXT,
    FIELD_JSON, /* a number, a boolean, an array or an object, as JSON on one line */
    FIELD_NULL, /* its text is empty */
    FIELD_CSV,  /* a group's text, which was a CSV table's own field. It never reaches JSON */
} field_kind;

/* One value, without any quotes or escapes that its format gave it. */
typedef struct {
    span text;
    field_kind kind;
} field;

#define NULL_FIELD ((field){SPAN(""), FIELD_NULL})

static inline void schema_add(schema *self, span name, column_type type)
{
    csv_record_add(&self->names, name);
    buffer_add_byte(&self->types, (char)type);
}

static inline size_t schema_count(const schema *self)
{
    return self->names.count;
}

static inline span schema_name(const schema *self, size_t column)
{
    return csv_field(&self->names, column);
}

static inline column_type schema_type(const schema *self, size_t column)
{
    return (column_type)self->types.data[column];
}

static inline void schema_free(schema *self)
{
    csv_record_free(&self->names);
    buffer_free(&self->types);
}

/* A value that quadbatch has printed. JSON readers round past 2^53, so keys and indexes stay text.
 * Only the root's key is rightly empty. */
static inline field field_of_result(span text, column_type type)
{
    const bool is_number =
        type == COLUMN_NUMBER || type == COLUMN_DEGREES || type == COLUMN_MEASURE;
    return (field){text, text.size == 0 && type != COLUMN_DIGITS ? FIELD_NULL
                         : is_number                             ? FIELD_JSON
                                                                 : FIELD_TEXT};
}

#endif
