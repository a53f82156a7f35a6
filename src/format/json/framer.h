/* Finds where the records of a JSON text start and end, without parsing them. The text may be a
 * sequence of records, of arrays of them, and of FeatureCollections. */
#ifndef FORMAT_JSON_FRAMER_H
#define FORMAT_JSON_FRAMER_H

#include "format/json/parser.h"
#include "io/source.h"

enum { MAX_FEATURE_SIZE = 256 << 20 };

/* RFC 7464 puts this before each value of a sequence. */
enum { RECORD_SEPARATOR = 0x1e };

#define JSON_BOM SPAN("\xef\xbb\xbf")

typedef enum {
    MARK_LINE, /* a record that a line end or a separator ends; if it is broken, only it is lost */
    MARK_ELEMENT, /* any other record; if it is broken, nothing after it can be trusted */
    MARK_FAULT,   /* where the framer stopped, for the reason in its `fault` */
} json_mark_kind;

typedef struct {
    extent place;
    json_mark_kind kind;
} json_mark;

static inline bool json_fault_ends_table(json_status status, json_mark_kind kind)
{
    return status == JSON_TOO_DEEP ||
           (kind != MARK_LINE && status != JSON_OK && status != JSON_BAD_TEXT);
}

typedef enum {
    FRAME_OUTSIDE,
    FRAME_ARRAY_START,
    FRAME_AFTER_ELEMENT,
    FRAME_AFTER_COMMA,
    FRAME_AFTER_FEATURES, /* the members of a FeatureCollection that follow its array */
    FRAME_STOPPED,
} json_frame_state;

/* Set has_features and zero the rest. It owns no memory, so a copy can look ahead. */
typedef struct {
    bool has_features;
    json_frame_state state;
    bool is_in_collection;
    bool follows_block; /* the last value was an array, or had several lines */
    phrase fault;
} json_framer;

/* Adds a json_mark for each whole record, and returns how much of the text it is done with. The
 * next call must start with the rest. The text has a terminator. */
size_t json_frame(json_framer *self, span text, bool is_last, buffer *marks);

/* The same for JSON Lines, in which workers find the records, so that this need only look at the
 * text's end. A valid record may have several lines, or share one. */
size_t json_frame_lines(span text);

/* Skips what may stand between records: white space, separators, and the BOMs of joined files. */
size_t json_skip_gap(span text, size_t at);

/* Up to a line end or a separator, which is all that a broken line takes with it. */
size_t json_line_size(span text);

/* Whether a value that ends here is followed on its line by nothing, or by another record. */
bool json_ends_record(span text, size_t at);

/* Appends to text that will be searched again from its start, and stops soon after the limit. The
 * text gets a terminator, and at the end of the source a line end. */
bool json_read_more(source *from, buffer *text, size_t limit, problem *why);

/* The size of the object or array that starts the text, or 0 if it does not close on that line.
 * This needs no parser. The text has a terminator. */
size_t json_bracketed_size(span text);

/* The most bytes that one record may have. */
size_t json_record_limit(const json_framer *self);

/* For a record that is longer. */
const char *json_size_complaint(const json_framer *self);

#endif
