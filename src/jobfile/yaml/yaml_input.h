/* A job file's text on its way to libyaml.
 *
 * The text is read into a window and fed in short pieces, so that it is always known how far
 * libyaml has read. A piece ends at a line end or a brace, and before a byte that libyaml may
 * refuse: it reports such a byte as soon as it has it, and should not have it until it needs it.
 * The fast items read the same window, and take stretches of it out of the feed. */
#ifndef JOBFILE_YAML_YAML_INPUT_H
#define JOBFILE_YAML_YAML_INPUT_H

#include "io/source.h"

enum { MAX_SCALAR_SIZE = 1 << 20 };

/* How far either way from its place a message may quote, and so how much of the text before `at` a
 * window keeps. Finding a line's start looks at two bytes more. */
enum { QUOTABLE = 8 << 10, WINDOW_HISTORY = QUOTABLE + 2 };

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
    uint64_t braces;   /* a bit for each depth of brackets, set if that one is a brace */
    bool expects_name; /* the last token was a brace, or a comma in braces */

    size_t stated_indent, block_indent; /* of a block scalar; 0 while not known */
} lexer;

/* Where an item of a list may start: a brace, or a line that begins with a dash. */
typedef struct {
    uint64_t offset; /* in the text, of the brace or the line */
    uint64_t line;
    size_t column;   /* that libyaml gives the brace or the dash */
    size_t brackets; /* that are open around it */
    char sign;
} item_start;

/* libyaml looks no more than a few items ahead. */
enum { KEPT_ITEM_STARTS = 8 };

typedef struct {
    const char *name;
    source *source; /* NULL if the window holds the whole text */
    size_t read_size;
    problem failure; /* of the source */
    buffer window;
    uint64_t window_offset; /* in the text, of the window's start */
    size_t at;              /* in the window, of the next byte for libyaml */
    buffer inserted;        /* text for libyaml that comes before that */

    uint64_t line;          /* of `at`, from 1 and counted as libyaml counts */
    uint64_t piece_line;    /* of the last text that libyaml was given */
    uint64_t token_line;    /* where the latest token began */
    uint64_t skipped_lines; /* which libyaml never saw */
    size_t column;          /* in characters, of the text that libyaml has had */
    size_t indent;          /* the white space that the line has begun with */
    bool is_past_indent;
    uint32_t recent; /* the last bytes, the latest lowest */
    lexer lexer;
    const int *parent_indent; /* libyaml's: the column of the block that it is in, or -1 */
    item_start starts[KEPT_ITEM_STARTS];
    size_t start_count;

    /* Since libyaml last gave an event. Only the bytes of tokens count, without indentation. */
    size_t pending_bytes, pending_directives;
    bool is_past_limit; /* so the feed was cut off */
    bool has_ended;     /* as far as libyaml has been told; the fast items read further ahead */
} yaml_input;

/* Whether the window reaches the end of the text. */
static inline bool yaml_input_is_all_read(const yaml_input *self)
{
    return !self->source || self->source->at_end;
}

/* A yaml_read_handler_t. */
int yaml_input_feed(void *yaml_input_pointer, unsigned char *to, size_t room, size_t *size);

/* Reads more into the window, and drops what is well before `needed_from` (at most `at`). */
bool yaml_input_read_more(yaml_input *self, size_t needed_from);

/* The latest start with this sign that is on the line, at or before the column, and still in the
 * window; or NULL. */
const item_start *yaml_input_find_start(const yaml_input *self, char sign, uint64_t line,
                                        size_t column);

/* Moves `at` forward, to a place between tokens with this many brackets open. Outside brackets that
 * must be the start of a line. */
void yaml_input_jump(yaml_input *self, size_t at, uint64_t line, size_t brackets);

/* So that a message can quote the whole of the line that `at` is in. */
void yaml_input_read_to_line_end(yaml_input *self);

/* A line at or shortly before `at`; empty if it has left the window. */
span yaml_input_line_text(const yaml_input *self, uint64_t line);

/* The same, but a long line is taken from the last brace at or before the column. */
span yaml_input_text_near(const yaml_input *self, uint64_t line, size_t column);

void yaml_input_close(yaml_input *self);

#endif
