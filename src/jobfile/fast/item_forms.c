#include "jobfile/fast/item_forms.h"

/* The list's room is reserved for this much at a time. */
enum { ITEMS_AT_ONCE = 64, TEXT_AT_ONCE = 8 << 10 };

/* Piece i is before value i, and the last is after them all. */
static span piece_text(const scanned_item *item, size_t i)
{
    const span before = i > 0 ? item->pairs[i - 1].value : (span){item->text.data, 0};
    return span_between(before.data + before.size,
                        i < item->count ? item->pairs[i].value.data
                                        : item->text.data + item->text.size + item->lookahead);
}

static bool can_learn(const scanned_item *item)
{
    /* A form with a comment in it would seldom match again. */
    if (item->has_list || item->count > MAX_FORM_PAIRS || span_has(item->text, '#'))
        return false;
    for (size_t i = 0; i <= item->count; i++)
        if (piece_text(item, i).size > MAX_PIECE_SIZE ||
            (i < item->count && item->pairs[i].key != NO_KEY &&
             item->pairs[i].name.size >= ECHOED_NAME_ROOM))
            return false;
    /* In another item, a CR at the end could be the first half of a CRLF. */
    return item->text.data[item->text.size - 1] != '\r';
}

static form_piece *add_piece(item_forms *self, const scanned_item *item, size_t i)
{
    const span text = piece_text(item, i);
    form_piece *piece = &self->pieces[self->count++];
    *piece = (form_piece){.start = text_start_of(text), .size = text.size};
    memcpy(piece->text, text.data, text.size);
    if (i < item->count) {
        const scanned_pair *pair = &item->pairs[i];
        memcpy(piece->echoed_name, pair->name.data, ECHOED_NAME_ROOM);
        piece->echoed_name[pair->name.size % ECHOED_NAME_ROOM] = '=';
        piece->name_size = pair->name.size;
        piece->name_back = (size_t)(pair->value.data - pair->name.data);
        piece->key = pair->key;
    }
    return piece;
}

static bool is_one_word(marked_text marked, span value)
{
    return skip_word(marked, value.data) == value.data + value.size;
}

form_piece *item_forms_learn(item_forms *self, marked_text marked, const scanned_item *item,
                             bool *has_only_words)
{
    *has_only_words = self->count + MAX_FORM_PAIRS < MAX_FORM_PIECES && can_learn(item);
    if (!*has_only_words)
        return NULL;
    form_piece **first = &self->first;
    for (size_t i = 0;; i++) {
        const bool is_text = i < item->count && !is_one_word(marked, item->pairs[i].value);
        form_piece *piece = *first;
        while (piece && !span_equals((span){piece->text, piece->size}, piece_text(item, i)))
            piece = piece->other;
        if (!piece || (is_text && !piece->takes_text)) {
            piece = add_piece(self, item, i);
            piece->takes_text = is_text;
            piece->other = *first;
            *first = piece;
        }
        *has_only_words &= !piece->takes_text;
        if (i == item->count)
            return piece;
        first = &piece->next;
    }
}

ITEM_STEP bool is_written_at(const form_piece *piece, const char *at)
{
    if (!has_text_start(at, &piece->start))
        return false;
    for (size_t end = piece->size; end > TEXT_START_SIZE; end -= 8)
        if (load_word(at + end - 8) != load_word(piece->text + end - 8))
            return false;
    return true;
}

/* A lone dash, a null and a NaN are not values. For speed this compares only those bits of the last
 * three letters that "null" and "nan" share, and the slower reading takes any other such word. */
ITEM_STEP bool is_surely_a_value(span word)
{
    const uint32_t unshared = 0xff202020 | ('u' ^ 'n') | ('l' ^ 'a') << 8 | ('l' ^ 'n') << 16;
    const uint32_t end = (uint32_t)load_word(word.data + word.size - 3) | unshared;
    return word.size - (word.data[0] == '-') - 1 < MAX_VALUE_SIZE - 1 &&
           end != ((uint32_t)load_word("nan     ") | unshared);
}

/* The value after a piece that takes text, or nothing. Its opening quote is the piece's end. */
static __attribute__((noinline)) span read_text_value(marked_text marked, const char *at)
{
    span value;
    const bool is_quoted = at[-1] == '"' || at[-1] == '\'';
    const bool is_read = (is_quoted || *at != ' ') && read_scalar(marked, at - is_quoted, &value) &&
                         value.data == at;
    return is_read ? value : (span){at, 0};
}

/* Puts an item's values, and moves `start` past it. Returns its last piece, or NULL if no form
 * fits. */
ITEM_STEP const form_piece *put_known_item(const form_piece *piece, marked_text marked,
                                           const char **start, query_echo *echo,
                                           query_writer *writer)
{
    for (const char *at = *start;;) {
        const char *after = at + piece->size;
        const bool fits = is_written_at(piece, at);
        if (fits && !piece->next) {
            *start = after - piece->lookahead;
            return piece;
        }
        const span value = !fits ? (span){after, 0}
                           : __builtin_expect(piece->takes_text, 0)
                               ? read_text_value(marked, after)
                               : span_between(after, skip_word(marked, after));
        if (!fits || !is_surely_a_value(value)) {
            piece = piece->other;
            if (!piece)
                return NULL;
            continue;
        }
        if (__builtin_expect(piece->key <= KEY_TO, 1)) {
            memcpy(echo->end, piece->echoed_name, ECHOED_NAME_ROOM);
            echo->end += piece->name_size + 1;
            query_put_echoed(echo, value);
        } else if (piece->key != NO_KEY) {
            *echo->next_value++ = query_put_label(writer, value);
        } else {
            query_add_note(writer, (span){after - piece->name_back, piece->name_size}, value, 0);
        }
        at = after + value.size;
        piece = piece->next;
    }
}

/* What a run of known items needs only once for each. */
typedef struct {
    query_writer writer;
    const form_piece *first;
    const char *at, *stop;
    const query *last_query;
    uint64_t line;
    char *label_start; /* of the present item */
} known_run;

/* Returns false if it stopped at an item of no known form. It is not inlined, so that the run stays
 * in memory and leaves the registers to the loop over values. */
static __attribute__((noinline)) bool put_known_items(known_run *run, marked_text marked)
{
    query_writer *writer = &run->writer;
    query_echo echo = writer->echo;
    for (const char *at = run->at; at < run->stop && writer->query < run->last_query;
         run->at = at) {
        run->label_start = writer->label_end;
        const form_piece *last = put_known_item(run->first, marked, &at, &echo, writer);
        if (!last) {
            writer->label_end = run->label_start;
            return false;
        }
        /* The list fills up as if each query had its own op, as it has when libyaml reads it. */
        writer->label_end += last->op_size;
        writer->echo = echo;
        query_end_like(writer, last->form, run->line);
        run->line += last->lines;
    }
    return true;
}

/* The same, for up to `count` items of a scan. */
static bool take_known_items(const item_forms *self, marked_text marked, item_scan *scan,
                             size_t count, query_list *list)
{
    /* No query is longer than its item. */
    known_run run = {.writer = query_writer_open(list, count, TEXT_AT_ONCE + MAX_ITEM_SIZE),
                     .first = self->first,
                     .at = marked.text + scan->at,
                     .stop = marked.text + smaller(scan->stop, scan->at + TEXT_AT_ONCE),
                     .line = scan->line};
    run.last_query = run.writer.query + count;
    const bool are_all_known = put_known_items(&run, marked);
    query_writer_close(&run.writer, list);
    scan->at = (size_t)(run.at - marked.text);
    scan->line = run.line;
    return are_all_known;
}

/* As many as cannot overfill the list, so that it ends at the same query as under libyaml. */
static size_t count_items_at_once(const item_scan *scan, const query_list *list)
{
    if (!scan->stops_when_full)
        return ITEMS_AT_ONCE;
    const size_t most_text = 5 * (size_t)(TEXT_AT_ONCE + MAX_ITEM_SIZE);
    return query_list_text_size(list) + most_text > FULL_LIST_TEXT
               ? 1
               : smaller(ITEMS_AT_ONCE, FULL_LIST_QUERIES - query_count(list));
}

void item_forms_take(const item_forms *self, marked_text marked, item_scan *scan, query_list *list)
{
    while (self->first && item_scan_goes_on(scan, list) &&
           take_known_items(self, marked, scan, count_items_at_once(scan, list), list))
        continue;
}
