#include "jobfile/yaml/lexer.h"

#include "core/bits.h"

static bool is_white(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n';
}

static bool is_flow_indicator(char byte)
{
    return byte == ',' || byte == '{' || byte == '}' || byte == '[' || byte == ']';
}

void lexer_begin_line(lexer *self, size_t indent, int parent_indent)
{
    const size_t parent = parent_indent > 0 ? (size_t)parent_indent : 0;
    if (self->state == LEX_BLOCK_SCALAR && self->block_indent == 0)
        self->block_indent =
            self->stated_indent > 0 ? parent + self->stated_indent : larger(indent, parent + 1);
    if ((self->state == LEX_BLOCK_SCALAR && indent < self->block_indent) ||
        (self->state == LEX_PLAIN && self->brackets == 0 && indent <= parent))
        self->state = LEX_BETWEEN;
}

static void follow_brackets(lexer *self, char byte)
{
    const bool opens = byte == '{' || byte == '[';
    self->is_beyond_brackets |= self->brackets == 0 && !opens;
    self->brackets += opens;
    self->brackets -= (byte == '}' || byte == ']') && self->brackets > 0;
    /* Nesting is refused long before the bits run out. */
    const uint64_t depth_bit = UINT64_C(1) << self->brackets % 64;
    if (opens)
        self->braces = byte == '{' ? self->braces | depth_bit : self->braces & ~depth_bit;
    self->expects_key = byte == '{' || (byte == ',' && (self->braces & depth_bit) != 0);
}

static lexer_state start_token(lexer *self, char byte)
{
    if (is_white(byte))
        return LEX_BETWEEN;
    /* With no space after them, these signs are the start of a plain scalar. */
    const bool follows_sign =
        self->previous == '-' ||
        (self->brackets == 0 && (self->previous == '?' || self->previous == ':'));
    if (follows_sign && byte != '-' && !is_flow_indicator(byte))
        return LEX_PLAIN;
    if (byte == '#')
        return LEX_COMMENT;
    follow_brackets(self, byte);
    switch (byte) {
    case '"':
        return LEX_DOUBLE_QUOTES;
    case '\'':
        return LEX_SINGLE_QUOTES;
    case '&':
    case '*':
    case '!':
        self->is_beyond_brackets = true;
        return LEX_PROPERTY;
    case '|':
    case '>':
        self->stated_indent = self->block_indent = 0;
        return LEX_BLOCK_HEADER;
    case '-':
    case '?':
    case ':':
        return LEX_BETWEEN;
    default:
        return is_flow_indicator(byte) ? LEX_BETWEEN : LEX_PLAIN;
    }
}

static lexer_state continue_plain(lexer *self, char byte)
{
    if (self->brackets > 0 && is_flow_indicator(byte))
        return start_token(self, byte);
    if (self->previous == ':' && is_white(byte))
        return LEX_BETWEEN;
    return byte == '#' && is_white(self->previous) ? LEX_COMMENT : LEX_PLAIN;
}

static lexer_state continue_block_header(lexer *self, char byte)
{
    if (is_digit(byte))
        self->stated_indent = (size_t)(byte - '0');
    return byte == '\n' ? LEX_BLOCK_SCALAR : is_white(byte) ? LEX_BLOCK_COMMENT : LEX_BLOCK_HEADER;
}

static lexer_state next_state(lexer *self, char byte)
{
    switch (self->state) {
    case LEX_BETWEEN:
        return start_token(self, byte);
    case LEX_COMMENT:
        return byte == '\n' ? LEX_BETWEEN : LEX_COMMENT;
    case LEX_BLOCK_HEADER:
        return continue_block_header(self, byte);
    case LEX_BLOCK_COMMENT:
        return byte == '\n' ? LEX_BLOCK_SCALAR : LEX_BLOCK_COMMENT;
    case LEX_PROPERTY:
        return is_white(byte) || is_flow_indicator(byte) ? start_token(self, byte) : LEX_PROPERTY;
    case LEX_PLAIN:
        return continue_plain(self, byte);
    case LEX_SINGLE_QUOTES:
        /* A doubled quote closes the scalar and opens it again, which comes to the same. */
        return byte == '\'' ? LEX_BETWEEN : LEX_SINGLE_QUOTES;
    case LEX_DOUBLE_QUOTES:
        return byte == '"' ? LEX_BETWEEN : byte == '\\' ? LEX_ESCAPE : LEX_DOUBLE_QUOTES;
    case LEX_ESCAPE:
        return LEX_DOUBLE_QUOTES;
    default:
        return LEX_BLOCK_SCALAR;
    }
}

void lexer_pass(lexer *self, char byte)
{
    self->state = next_state(self, byte);
    self->previous = byte;
}
