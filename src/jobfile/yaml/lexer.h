/* Follows a YAML text a byte at a time, just closely enough to tell what each byte is part of.
 *
 * libyaml says nothing until it has a whole token, but its input must be judged on the way in: a
 * comment may be of any length and a scalar may not, and a # in quotes or in a block scalar starts
 * no comment. The lexer gives no text its meaning. That is left to libyaml. */
#ifndef JOBFILE_YAML_LEXER_H
#define JOBFILE_YAML_LEXER_H

#include "text/span.h"

#include <stdint.h>

typedef enum {
    LEX_BETWEEN, /* tokens */
    LEX_COMMENT,
    LEX_BLOCK_HEADER,  /* the | or > of a block scalar, and its modifiers */
    LEX_BLOCK_COMMENT, /* the rest of that line */
    LEX_PROPERTY,      /* an anchor, an alias or a tag */
    LEX_PLAIN,
    LEX_SINGLE_QUOTES,
    LEX_DOUBLE_QUOTES,
    LEX_ESCAPE, /* after a backslash in double quotes */
    LEX_BLOCK_SCALAR,
} lexer_state;

/* A zeroed one is at the start of a text. */
typedef struct {
    lexer_state state;
    size_t brackets; /* that are open, braces included */
    char previous;

    /* The text has had more than brackets and the scalars and comments in them. Until it has, as in
     * JSON, nothing depends on indentation and the state is certain. */
    bool is_beyond_brackets;
    uint64_t braces;  /* a bit for each depth of brackets, set if that one is a brace */
    bool expects_key; /* the last token was a brace, or a comma in braces */

    size_t stated_indent, block_indent; /* of a block scalar; 0 while not known */
} lexer;

/* Call it before a line's first byte that is not white space. `parent_indent` is the column of the
 * block list or mapping that libyaml is in, or -1. */
void lexer_begin_line(lexer *self, size_t indent, int parent_indent);

/* Every kind of line end is given as LF. */
void lexer_pass(lexer *self, char byte);

/* Whether libyaml keeps the last byte in memory until its token ends. */
static inline bool lexer_is_in_token(const lexer *self)
{
    return self->state >= LEX_PROPERTY;
}

#endif
