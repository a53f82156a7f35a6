#include "jobfile/yaml/yaml_input.h"

#include "core/bits.h"

enum { READ_SIZE = 128 << 10 };

/* How far either way from its place a message may quote, whatever the window happens to hold. */
enum { QUOTABLE = 8 << 10 };

/* libyaml buffers a token whole, and looks a little way past it. */
enum { MAX_UNANSWERED_BYTES = MAX_SCALAR_SIZE + (64 << 10) };

/* libyaml's time is quadratic in the number of %TAG lines. */
enum { MAX_DIRECTIVES = 256 };

/* libyaml ends an item once it has this much of the next. It reports a bad byte as soon as it is
 * given one, so a piece ends there; then it ends the same items as fast_items.c does. */
enum { DASH_LOOKAHEAD = 4 };

bool yaml_input_read_more(yaml_input *self, size_t needed_from)
{
    const size_t drop = needed_from - smaller(needed_from, 2 * QUOTABLE);
    buffer_drop(&self->window, drop);
    self->window_offset += drop;
    self->at -= drop;
    return !problem_is_set(&self->failure) &&
           source_read(&self->source, &self->window, READ_SIZE, &self->failure);
}

void yaml_input_jump(yaml_input *self, size_t at, uint64_t line)
{
    self->at = at;
    self->line = line;
    self->indent = 0;
    self->line_starter = 0;
    self->recent = 0;
}

/* LF, CR, NEL, LS and PS. */
static bool ends_with_break(uint32_t recent)
{
    return is_line_end((char)(recent & 0xff)) || (recent & 0xffff) == 0xc285 ||
           (recent & 0xfffffe) == 0xe280a8;
}

static void begin_line(yaml_input *self, char starter)
{
    self->line_starter = (char)(starter ? starter : '?');
    self->unanswered_directives += starter == '%' && self->indent == 0;
    if (starter == '-') {
        self->dashes[1] = self->dashes[0];
        self->dashes[0] =
            (dash_line){self->window_offset + self->at - self->indent, self->line, self->indent};
    }
}

/* Returns whether the piece ends with this byte. */
static bool pass_byte(yaml_input *self, char byte)
{
    self->recent = self->recent << 8 | (uint8_t)byte;
    if (ends_with_break(self->recent)) {
        self->line += (self->recent & 0xffff) != ('\r' << 8 | '\n');
        self->indent = 0;
        self->line_starter = 0;
        return true;
    }
    if (!self->line_starter && (byte == ' ' || byte == '\t')) {
        self->indent++;
        return false;
    }
    if (!self->line_starter)
        begin_line(self, byte);
    self->unanswered_bytes += self->line_starter != '#';
    const dash_line *dash = &self->dashes[0];
    return self->window_offset + self->at + 1 == dash->offset + dash->column + DASH_LOOKAHEAD &&
           self->line_starter == '-';
}

/* At a backslash, and leaves `at` at one. False if reading fails. */
static bool join_json_pair(yaml_input *self)
{
    while (self->window.size - self->at < JSON_PAIR_SIZE && !self->source.at_end)
        if (!yaml_input_read_more(self, self->at))
            return false;
    if (self->window.size - self->at >= JSON_PAIR_SIZE &&
        json_join_pair(self->window.data + self->at))
        self->at += JSON_PAIR_SAVING;
    return true;
}

int yaml_input_feed(void *yaml_input_pointer, unsigned char *to, size_t room, size_t *size)
{
    yaml_input *self = yaml_input_pointer;
    *size = smaller(self->owed.size, room);
    if (*size > 0) {
        memcpy(to, self->owed.data, *size);
        buffer_drop(&self->owed, *size);
        return 1;
    }
    self->piece_line = self->line;
    /* An early end makes libyaml say where an open quote began. */
    self->is_overfed |= self->unanswered_bytes > MAX_UNANSWERED_BYTES ||
                        self->unanswered_directives > MAX_DIRECTIVES;
    for (bool is_whole = self->is_overfed; !is_whole && *size < room; self->at++) {
        if (self->at == self->window.size && !yaml_input_read_more(self, self->at))
            return 0;
        if (self->at == self->window.size)
            break;
        const char byte = self->window.data[self->at];
        if (self->json != JSON_IS_NOT)
            self->json = json_pass_byte(self->json, byte);
        if (self->json == JSON_IN_ESCAPE && !join_json_pair(self))
            return 0;
        to[(*size)++] = (unsigned char)byte;
        is_whole = pass_byte(self, byte);
    }
    self->has_ended = *size == 0;
    return 1;
}

void yaml_input_read_to_line_end(yaml_input *self)
{
    while (self->line_starter && !self->source.at_end && self->window.size - self->at < QUOTABLE &&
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
    size_t end = start;
    while (end < text.size && !is_line_end(text.data[end]))
        end++;
    return (span){text.data + start, self->at - start < QUOTABLE ? end - start : 0};
}

void yaml_input_close(yaml_input *self)
{
    source_close(&self->source);
    problem_free(&self->failure);
    buffer_free(&self->window);
    buffer_free(&self->owed);
}
