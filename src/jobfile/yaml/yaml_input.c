#include "jobfile/yaml/yaml_input.h"

#include "core/bits.h"
#include "text/buffer.h"
#include "text/problem.h"
#include "text/span.h"
#include "text/utf8.h"

#include <stdint.h>
#include <stdlib.h>

/* Follows a YAML text a byte at a time, just closely enough to tell what each byte is part of.
 *
 * libyaml says nothing until it has a whole token, but its input must be judged on the way in: a
 * comment may be of any length and a scalar may not, and a # in quotes or in a block scalar starts
 * no comment. The lexer gives no text its meaning. That is left to libyaml. */

/* Whether libyaml keeps the last byte in memory until its token ends. */
static inline bool lexer_is_in_token(const lexer *self)
{
    return self->state >= LEX_PROPERTY;
}

static bool is_white(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n';
}

static bool is_flow_indicator(char byte)
{
    return byte == ',' || byte == '{' || byte == '}' || byte == '[' || byte == ']';
}

/* Call it before a line's first byte that is not white space. `parent_indent` is the column of the
 * block list or mapping that libyaml is in, or -1. */
static void lexer_begin_line(lexer *self, size_t indent, int parent_indent)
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
    self->expects_name = byte == '{' || (byte == ',' && (self->braces & depth_bit) != 0);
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

/* Every kind of line end is given as LF. */
static void lexer_pass(lexer *self, char byte)
{
    self->state = next_state(self, byte);
    self->previous = byte;
}

/* Characters of a JSON string that libyaml would refuse or change, as escapes that it takes. */

enum { JSON_PAIR_SIZE = 12, JSON_PAIR_SAVING = 2 };

/* 0 unless it is \u and four hexadecimal digits. */
static unsigned long escaped_unit(const char *text)
{
    const char digits[] = {text[2], text[3], text[4], text[5], '\0'};
    return text[0] == '\\' && text[1] == 'u' ? strtoul(digits, NULL, 16) : 0;
}

/* JSON writes a character past U+FFFF as two \u escapes. If these JSON_PAIR_SIZE bytes are such a
 * pair, writes one \U escape over their end. */
static bool json_join_pair(char *text)
{
    const unsigned long high = escaped_unit(text), low = escaped_unit(text + JSON_PAIR_SIZE / 2);
    if (high >> 10 != 0xd800 >> 10 || low >> 10 != 0xdc00 >> 10)
        return false;
    const phrase joined = phrase_of("\\U%08lX", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
    memcpy(text + JSON_PAIR_SAVING, joined.text, JSON_PAIR_SIZE - JSON_PAIR_SAVING);
    return true;
}

/* If the text starts with a character that YAML 1.1 bans or takes for a line end, appends its
 * escape and returns its size. Otherwise 0. */
static size_t json_escape_unprintable(span text, buffer *out)
{
    uint32_t code = 0;
    const size_t size = utf8_decode(text, &code);
    const bool is_control = code >= 0x7f && code < 0xa0;
    if (!is_control && code != 0x2028 && code != 0x2029 && code != 0xfffe && code != 0xffff)
        return 0;
    buffer_printf(out, "\\u%04X", code);
    return size;
}

/* The window, and the feed */

/* libyaml buffers a token whole, and looks a little way past it. */
enum { MAX_PENDING_BYTES = MAX_SCALAR_SIZE + (64 << 10) };

/* libyaml's time is quadratic in the number of %TAG lines. */
enum { MAX_DIRECTIVES = 256 };

/* A message would cut a longer line short, perhaps before its fault. */
enum { MAX_WHOLE_LINE = 72 };

bool yaml_input_read_more(yaml_input *self, size_t needed_from)
{
    const size_t drop = needed_from - smaller(needed_from, WINDOW_HISTORY);
    buffer_drop(&self->window, drop);
    self->window_offset += drop;
    self->at -= drop;
    return !problem_is_set(&self->failure) &&
           (yaml_input_is_all_read(self) ||
            source_read(self->source, &self->window, self->read_size, &self->failure));
}

const item_start *yaml_input_find_start(const yaml_input *self, char sign, uint64_t line,
                                        size_t column)
{
    for (size_t back = 1; back <= smaller(self->start_count, KEPT_ITEM_STARTS); back++) {
        const item_start *each = &self->starts[(self->start_count - back) % KEPT_ITEM_STARTS];
        if (each->sign == sign && each->line == line && each->column <= column)
            return each->offset + QUOTABLE >= self->window_offset + self->at &&
                           each->offset >= self->window_offset
                       ? each
                       : NULL;
    }
    return NULL;
}

void yaml_input_jump(yaml_input *self, size_t at, uint64_t line, size_t brackets)
{
    self->at = at;
    self->line = line;
    self->indent = 0;
    self->is_past_indent = brackets > 0;
    self->recent = 0;
    self->lexer = (lexer){.brackets = brackets,
                          .is_beyond_brackets = self->lexer.is_beyond_brackets,
                          .braces = self->lexer.braces};
}

/* LF, CR, NEL, LS and PS. */
static bool ends_with_break(uint32_t recent)
{
    return is_line_end((char)(recent & 0xff)) || (recent & 0xffff) == 0xc285 ||
           (recent & 0xfffffe) == 0xe280a8;
}

static bool is_ordinary(char byte)
{
    return (byte >= ' ' && byte <= '~') || byte == '\t' || is_line_end(byte);
}

static bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

/* `lead` is how many bytes before `at` belong to the item. */
static void note_start(yaml_input *self, char sign, size_t lead)
{
    self->starts[self->start_count++ % KEPT_ITEM_STARTS] =
        (item_start){self->window_offset + self->at - lead, self->line, self->column,
                     self->lexer.brackets - (sign == '{'), sign};
}

static void begin_line(yaml_input *self, char first)
{
    self->is_past_indent = true;
    self->pending_directives += first == '%' && self->indent == 0;
    lexer_begin_line(&self->lexer, self->indent, *self->parent_indent);
    if (first == '-')
        note_start(self, '-', self->indent);
}

/* Returns whether the piece ends with this byte. */
static bool pass_byte(yaml_input *self, char byte)
{
    self->recent = self->recent << 8 | (uint8_t)byte;
    if (ends_with_break(self->recent)) {
        lexer_pass(&self->lexer, '\n');
        self->line += (self->recent & 0xffff) != ('\r' << 8 | '\n');
        self->column = self->indent = 0;
        self->is_past_indent = false;
        /* Blank lines may follow a plain scalar without being part of it. */
        self->pending_bytes += lexer_is_in_token(&self->lexer) && self->lexer.state != LEX_PLAIN;
        return true;
    }
    if (!self->is_past_indent && (byte == ' ' || byte == '\t')) {
        self->indent++;
        self->column++;
        return false;
    }
    if (!self->is_past_indent)
        begin_line(self, byte);
    const size_t brackets = self->lexer.brackets;
    if (self->lexer.state == LEX_BETWEEN)
        self->token_line = self->line;
    lexer_pass(&self->lexer, byte);
    self->pending_bytes += lexer_is_in_token(&self->lexer);
    const bool opens_mapping = byte == '{' && self->lexer.brackets > brackets;
    if (opens_mapping)
        note_start(self, '{', 0);
    self->column += starts_character(byte);
    return opens_mapping;
}

/* Makes the window hold this much from `at` on, or all that is left. False if reading fails. */
static bool look_ahead(yaml_input *self, size_t size)
{
    while (self->window.size - self->at < size && !yaml_input_is_all_read(self))
        if (!yaml_input_read_more(self, self->at))
            return false;
    return true;
}

/* `at` is at a backslash, both before and after. False if reading fails. */
static bool join_json_pair(yaml_input *self)
{
    if (!look_ahead(self, JSON_PAIR_SIZE))
        return false;
    if (self->window.size - self->at >= JSON_PAIR_SIZE &&
        json_join_pair(self->window.data + self->at))
        self->at += JSON_PAIR_SAVING;
    return true;
}

/* libyaml reads YAML 1.1, of which JSON is no subset. Where it would misread the JSON at `at`, this
 * inserts other text with the same meaning. False if reading fails. */
static bool respell_json(yaml_input *self, char byte)
{
    lexer *now = &self->lexer;
    if (now->state == LEX_BETWEEN && byte == '"' && now->expects_name) {
        /* Without this sign, a key must be short and on the same line as its colon. */
        buffer_add_byte(&self->inserted, '?');
        now->expects_name = false;
    } else if (now->state == LEX_DOUBLE_QUOTES && (uint8_t)byte >= 0x7f) {
        if (!look_ahead(self, (uint8_t)byte >= 0xe0 ? 3 : 2))
            return false;
        const size_t size = json_escape_unprintable(span_from(buffer_span(&self->window), self->at),
                                                    &self->inserted);
        self->at += size;
        self->pending_bytes += size;
    }
    return true;
}

/* This text has been checked, so it needs only its columns counted. */
static size_t feed_inserted_text(yaml_input *self, unsigned char *to, size_t room)
{
    const size_t size = smaller(self->inserted.size, room);
    for (size_t i = 0; i < size; i++) {
        const char byte = self->inserted.data[i];
        self->column = is_line_end(byte) ? 0 : self->column + starts_character(byte);
        to[i] = (unsigned char)byte;
    }
    buffer_drop(&self->inserted, size);
    return size;
}

int yaml_input_feed(void *yaml_input_pointer, unsigned char *to, size_t room, size_t *size)
{
    yaml_input *self = yaml_input_pointer;
    *size = self->inserted.size > 0 ? feed_inserted_text(self, to, room) : 0;
    if (*size > 0)
        return 1;
    self->piece_line = self->line;
    /* Past a limit, libyaml is told that the text has ended, so that it stops buffering. */
    self->is_past_limit |=
        self->pending_bytes > MAX_PENDING_BYTES || self->pending_directives > MAX_DIRECTIVES;
    for (bool is_whole = self->is_past_limit; !is_whole && *size < room; self->at++) {
        if (self->at == self->window.size && !yaml_input_read_more(self, self->at))
            return 0;
        if (self->at == self->window.size)
            break;
        const char byte = self->window.data[self->at];
        if (*size > 0 && !is_ordinary(byte))
            break;
        /* Only here is the lexer certain. Elsewhere a quote or a backslash may be plain text. */
        const bool may_be_json = !self->lexer.is_beyond_brackets;
        if (may_be_json && !respell_json(self, byte))
            return 0;
        if (self->inserted.size > 0) {
            *size += feed_inserted_text(self, to + *size, room - *size);
            break;
        }
        /* libyaml refuses a tab before the first bracket and after the last. */
        const bool is_gap = may_be_json && byte == '\t' && self->lexer.state == LEX_BETWEEN;
        to[(*size)++] = is_gap ? ' ' : (unsigned char)byte;
        is_whole = pass_byte(self, byte);
        if (may_be_json && self->lexer.state == LEX_ESCAPE && !join_json_pair(self))
            return 0;
    }
    self->has_ended = *size == 0;
    return 1;
}

void yaml_input_read_to_line_end(yaml_input *self)
{
    while (self->is_past_indent && !yaml_input_is_all_read(self) &&
           self->window.size - self->at < QUOTABLE &&
           span_count_line_ends(span_from(buffer_span(&self->window), self->at)) == 0 &&
           yaml_input_read_more(self, self->at))
        continue;
}

span yaml_input_line_text(const yaml_input *self, uint64_t line)
{
    const span text = {buffer_span(&self->window).data,
                       smaller(self->window.size, self->at + QUOTABLE)};
    size_t start = self->at;
    for (uint64_t here = self->line; start > 0 && self->at - start < QUOTABLE; start--) {
        if (is_line_end(text.data[start - 1]) && here <= line)
            break;
        const bool is_second_half = start > 1 && text.data[start - 2] == '\r';
        here -= text.data[start - 1] == '\r' || (text.data[start - 1] == '\n' && !is_second_half);
    }
    return self->at - start < QUOTABLE ? span_first_line(span_from(text, start)) : SPAN("");
}

span yaml_input_text_near(const yaml_input *self, uint64_t line, size_t column)
{
    const span whole = yaml_input_line_text(self, line);
    const item_start *brace = yaml_input_find_start(self, '{', line, column);
    if (!brace || (whole.size > 0 && whole.size <= MAX_WHOLE_LINE))
        return whole;
    const span rest = span_from(buffer_span(&self->window), brace->offset - self->window_offset);
    return span_first_line((span){rest.data, smaller(rest.size, QUOTABLE)});
}

void yaml_input_close(yaml_input *self)
{
    problem_free(&self->failure);
    buffer_free(&self->window);
    buffer_free(&self->inserted);
}
