#include "jobfile/fast/fast_items.h"

#include "jobfile/yaml/event.h"
#include "text/utf8.h"
#include "text/word.h"

/* libyaml refuses a key that is more than 1,024 characters from its colon, and an item is well
 * under the limit on a query. */
enum { MAX_ITEM_SIZE = 4 << 10, MAX_GAP = 64, DASH_SIZE = 4 };

void fast_items_init(fast_items *self, const struct kernel *kernel, yaml_input *text)
{
    *self = (fast_items){.kernel = kernel, .input = text};
    fast_keys_init(&self->keys);
}

void fast_items_free(fast_items *self)
{
    buffer_free(&self->word_ends);
    buffer_free(&self->joined);
}

/* Reading one item. The window ends with a NUL, which nothing below accepts or goes past. Each
 * function takes a place in the text and returns the place after what it read, or NULL. */
typedef struct {
    const char *text;
    const uint8_t *word_ends;
} marked_text;

typedef struct {
    fast_items *items;
    marked_text window;
    size_t indent;
    const char *limit; /* of an item */
    query_writer query;
    key last_key;
    int32_t lines; /* that have ended so far */
} item_reader;

#define ITEM_STEP static inline __attribute__((always_inline))

ITEM_STEP const char *skip_word(marked_text window, const char *at)
{
    for (;; at += 56) {
        const size_t offset = (size_t)(at - window.text);
        const uint64_t ends = load_word(window.word_ends + offset / 8) >> offset % 8;
        if (__builtin_expect(ends != 0, 1))
            return at + lowest_bit(ends);
    }
}

ITEM_STEP const char *skip_spaces(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* The size of a character that libyaml takes as plain text in a line, or 0. */
static size_t printable_size(const char *at)
{
    uint32_t code = 0;
    if (*at >= ' ' && *at <= '~')
        return 1;
    const size_t size = utf8_decode((span){at, 4}, &code);
    const bool is_odd = code < 0xa0 || code == 0x2028 || code == 0x2029 || code == 0xfeff ||
                        code == 0xfffe || code == 0xffff;
    return is_odd ? 0 : size;
}

/* Up to `stop`, a backslash where that would be an escape, or anything that is not printable. */
ITEM_STEP const char *skip_text(marked_text window, const char *at, char stop)
{
    for (;;) {
        at = skip_word(window, at);
        const size_t size = *at == stop || (*at == '\\' && stop == '"') ? 0 : printable_size(at);
        if (size == 0)
            return at;
        at += size;
    }
}

/* Spaces, a comment and a line end; then any lines that have nothing else. */
static const char *skip_loose_line_ends(marked_text window, const char *at, int32_t *lines)
{
    for (const char *line_start = NULL;; line_start = at) {
        at = skip_spaces(at);
        if (*at == '#' && (at[-1] == ' ' || at == line_start))
            at = skip_text(window, at, '\n');
        if (!is_line_end(*at))
            return line_start;
        at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
        ++*lines;
    }
}

ITEM_STEP bool has_indent(const char *at, size_t indent)
{
    if (indent <= 8)
        return ((load_word(at) ^ EACH_BYTE(' ')) & last_index(8 * (unsigned)indent)) == 0;
    return (size_t)(skip_spaces(at) - at) >= indent;
}

/* Most lines end at once, and the next starts with a dash or a key. */
ITEM_STEP const char *skip_line_ends(item_reader *self, const char *at)
{
    const size_t indent = self->indent;
    const char *next = at + 1;
    if (__builtin_expect(at[0] == '\r', 0))
        next++;
    if (next[-1] == '\n' && has_indent(next, indent) &&
        (next[indent] == '-' ||
         (next[indent] == ' ' && next[indent + 1] == ' ' && next[indent + 2] > '#'))) {
        self->lines++;
        return next;
    }
    int32_t lines = 0;
    at = skip_loose_line_ends(self->window, at, &lines);
    self->lines += lines;
    return at;
}

/* Words, with spaces and harmless characters among them. It has no space at its end. */
static const char *skip_loose_plain(marked_text window, const char *at)
{
    for (;;) {
        const char *next = skip_spaces(at);
        const size_t size = (*next & 0x80) ? printable_size(next) : span_has(SPAN("+()="), *next);
        const char *end = skip_word(window, next + size);
        if (end == next)
            return at;
        at = end;
    }
}

ITEM_STEP const char *read_plain(marked_text window, const char *at, span *value)
{
    const char *end = skip_word(window, at);
    if (__builtin_expect(*end != ',' && *end != '\n' && *end != '}' && *end != '\r', 0))
        end = skip_loose_plain(window, end);
    *value = span_between(at, end);
    /* A dash by itself would start a list, and nulls and curly quotes have their messages. */
    const bool is_doubtful = (at[0] == '-') & ((value->size == 1) | (at[1] == ' '));
    if (value->size == 0 || is_doubtful ||
        (value->size == 4 && to_lower(*at) == 'n' && is_null_word(*value)))
        return NULL;
    return end;
}

ITEM_STEP const char *read_scalar(marked_text window, const char *at, span *value)
{
    if (*at == '\'' || *at == '"') {
        const char *end = skip_text(window, at + 1, *at);
        *value = span_between(at + 1, end);
        at = *end == *at ? end + 1 : NULL;
    } else {
        at = read_plain(window, at, value);
    }
    return value->data[0] == '\xe2' && value->data[1] == '\x80' ? NULL : at;
}

static const char *read_list(marked_text window, const char *at, char separator, buffer *joined)
{
    joined->size = 0;
    for (bool is_first = true; is_first || *at == ','; is_first = false) {
        span item;
        at = read_scalar(window, skip_spaces(at + 1), &item);
        if (!at)
            return NULL;
        buffer_add(joined, (span){&separator, !is_first});
        buffer_add(joined, item);
        at = skip_spaces(at);
    }
    return *at == ']' ? at + 1 : NULL;
}

ITEM_STEP const char *read_pair(item_reader *self, const char *at, bool is_in_braces)
{
    const key_text *found = fast_keys_read(&self->items->keys, at, self->last_key, is_in_braces);
    if (!found || has_key(self->query.keys, found->key))
        return NULL;
    const key which = self->last_key = found->key;
    const span name = {at + found->name_start, found->name_size};
    span value;
    at = skip_spaces(at + found->size);
    if (*at == '[' && (which == KEY_TO || which == KEY_EXPECT)) {
        at = read_list(self->window, at, which == KEY_TO ? ',' : ' ', &self->items->joined);
        value = buffer_span(&self->items->joined);
    } else {
        at = read_scalar(self->window, at, &value);
    }
    if (!at || at > self->limit)
        return NULL;
    query_add(&self->query, which, name, value, self->lines);
    return at;
}

ITEM_STEP const char *read_flow_item(item_reader *self, const char *at)
{
    do {
        at = read_pair(self, at + 1, true);
        if (!at)
            return NULL;
        at = skip_spaces(at);
    } while (*at == ',');
    return *at == '}' ? skip_line_ends(self, at + 1) : NULL;
}

ITEM_STEP const char *read_block_item(item_reader *self, const char *at)
{
    const size_t indent = self->indent + 2;
    for (;; at += indent) {
        at = read_pair(self, at, false);
        if (at)
            at = skip_line_ends(self, at);
        if (!at || !has_indent(at, indent))
            return at;
    }
}

/* What libyaml would need to see to end the item before it. */
ITEM_STEP bool starts_item(const char *at, size_t indent)
{
    return has_indent(at, indent) && at[indent] == '-' && at[indent + 1] == ' ' &&
           (uint8_t)(at[indent + 2] - ' ') < 95 && (uint8_t)(at[indent + 3] - ' ') < 95;
}

/* Returns the item's size, or 0 having left the list as it was. */
ITEM_STEP size_t read_item(item_reader *self, query_list *list)
{
    const char *start = self->window.text + self->items->at, *body = start + self->indent + 2;
    self->query = query_begin(list, MAX_ITEM_SIZE);
    self->limit = start + MAX_ITEM_SIZE;
    self->lines = 0;
    self->last_key = NO_KEY;
    const char *end = *body == '{' ? read_flow_item(self, body) : read_block_item(self, body);
    if (!end || end > self->limit || !starts_item(end, self->indent))
        return 0;
    query_finish(list, &self->query, self->items->line);
    return (size_t)(end - start);
}

/* Makes sure that the window holds the largest item, and that its words are marked. */
static bool prepare_window(fast_items *self)
{
    yaml_input *text = self->input;
    while (text->window.size - self->at < MAX_ITEM_SIZE + MAX_GAP + DASH_SIZE &&
           !text->source.at_end) {
        const uint64_t offset = text->window_offset + self->at;
        const bool ok = yaml_input_read_more(text, self->at);
        self->at = (size_t)(offset - text->window_offset);
        if (!ok)
            return false;
    }
    if (self->marked_offset != text->window_offset || self->marked_size != text->window.size) {
        const span marked = {buffer_string(&text->window), text->window.size + 1};
        self->kernel->mark_word_ends(marked,
                                     (uint8_t *)buffer_reserve(&self->word_ends, marked.size / 8));
        self->marked_offset = text->window_offset;
        self->marked_size = text->window.size;
    }
    return true;
}

void fast_items_start(fast_items *self, uint64_t line, size_t column)
{
    const yaml_input *text = self->input;
    const item_start *dash = yaml_input_find_start(text, '-', line, column);
    self->seen_by_libyaml = 0;
    if (!dash)
        return;
    self->at = (size_t)(dash->offset - text->window_offset);
    self->line = line;
    self->indent = dash->column;
    self->is_running = dash->column + 2 == column && column <= MAX_GAP && text->owed.size == 0 &&
                       prepare_window(self) &&
                       starts_item(text->window.data + self->at, self->indent);
}

/* Takes an item out of the feed, but for the rest of one that libyaml has begun. */
ITEM_STEP void pass_item(fast_items *self, size_t size, uint64_t lines)
{
    yaml_input *text = self->input;
    const size_t end = self->at + size;
    if (self->at < text->at) {
        self->seen_by_libyaml++;
        if (end > text->at)
            buffer_add(&text->owed, (span){text->window.data + text->at, end - text->at});
    } else {
        text->skipped_lines += lines;
    }
    self->at = end;
    self->line += lines;
    if (end > text->at)
        yaml_input_jump(text, end, self->line, 0);
}

void fast_items_take(fast_items *self, query_list *list)
{
    const yaml_input *text = self->input;
    while (self->is_running && !query_list_is_full(list)) {
        self->is_running = prepare_window(self);
        item_reader reader = {.items = self,
                              .window = {text->window.data, (const uint8_t *)self->word_ends.data},
                              .indent = self->indent};
        const size_t last_start = text->source.at_end
                                      ? text->window.size
                                      : text->window.size - (MAX_ITEM_SIZE + MAX_GAP + DASH_SIZE);
        while (self->is_running && self->at <= last_start && !query_list_is_full(list)) {
            const size_t size = read_item(&reader, list);
            self->is_running = size > 0;
            if (size > 0)
                pass_item(self, size, (uint64_t)reader.lines);
        }
    }
}
