#include "jobfile/fast/item_forms.h"

/* The list's room is reserved for this much at a time. */
enum { ITEMS_AT_ONCE = 64, TEXT_AT_ONCE = 8 << 10 };

static bool has_room(const item_forms *self)
{
    return self->count + MAX_FORM_PAIRS + 1 <= MAX_FORM_PIECES;
}

void item_forms_prepare(item_forms *self, item_layout layout)
{
    if (has_room(self) && self->layout.style == layout.style &&
        self->layout.indent == layout.indent)
        return;
    self->layout = layout;
    self->first = NULL;
    self->count = 0;
}

/* Piece i is before value i, and the last is after them all. */
static span piece_text(const scanned_item *item, size_t i)
{
    const span before = i > 0 ? item->pairs[i - 1].value : (span){item->text.data, 0};
    return span_between(before.data + before.size, i < item->count
                                                       ? item->pairs[i].value.data
                                                       : item->text.data + item->text.size);
}

static bool can_learn(marked_text marked, const scanned_item *item)
{
    if (item->has_list || item->count > MAX_FORM_PAIRS)
        return false;
    for (const scanned_pair *pair = item->pairs; pair < item->pairs + item->count; pair++)
        if (skip_word(marked, pair->value.data) != pair->value.data + pair->value.size)
            return false;
    /* A comment is seldom written twice. */
    for (size_t i = 0; i <= item->count; i++)
        if (piece_text(item, i).size > MAX_PIECE_SIZE || span_has(piece_text(item, i), '#'))
            return false;
    /* Another time, a CR at the end could be the first half of a CRLF. */
    return item->text.data[item->text.size - 1] != '\r';
}

static form_piece *add_piece(item_forms *self, const scanned_item *item, size_t i)
{
    const span text = piece_text(item, i);
    form_piece *piece = &self->pieces[self->count++];
    *piece =
        (form_piece){.start = text_start_of(text), .size = (uint8_t)text.size, .line = item->lines};
    memcpy(piece->text, text.data, text.size);
    if (i < item->count) {
        const scanned_pair *pair = &item->pairs[i];
        piece->name_back = (uint8_t)(pair->value.data - pair->name.data);
        piece->name_size = (uint8_t)pair->name.size;
        piece->key = pair->key;
        piece->line = pair->line;
    }
    return piece;
}

void item_forms_learn(item_forms *self, marked_text marked, const scanned_item *item)
{
    if (!has_room(self) || !can_learn(marked, item))
        return;
    form_piece **link = &self->first;
    for (size_t i = 0; i <= item->count; i++, link = &(*link)->next) {
        while (*link && !span_equals((span){(*link)->text, (*link)->size}, piece_text(item, i)))
            link = &(*link)->other;
        if (!*link)
            *link = add_piece(self, item, i);
    }
}

ITEM_STEP bool is_written_at(const form_piece *piece, const char *at)
{
    if (!has_text_start(at, &piece->start))
        return false;
#pragma GCC unroll 1
    for (size_t end = piece->size; end > TEXT_START_SIZE; end -= 8)
        if (load_word(at + end - 8) != load_word(piece->text + end - 8))
            return false;
    return true;
}

/* Without quotes, a dash by itself and a null are no values. It refuses a little more than those.
 */
ITEM_STEP bool is_sure_word(span word)
{
    const uint32_t start = (uint32_t)(load_word(word.data) | EACH_BYTE(0x20));
    return word.size > (word.data[0] == '-') && start != (uint32_t)load_word("null    ");
}

typedef struct {
    const form_piece *piece;
    span value; /* after the item's last piece, empty */
} piece_found;

/* Returns the last of what it has found, or NULL. */
ITEM_STEP const piece_found *match_item(const form_piece *piece, marked_text marked,
                                        item_layout layout, const char *at, piece_found *found)
{
    while (piece) {
        const char *after = at + piece->size;
        if (is_written_at(piece, at)) {
            if (!piece->next && may_end_item(after, layout)) {
                *found = (piece_found){piece, {after, 0}};
                return found;
            }
            const span value = span_between(after, skip_word(marked, after));
            if (piece->next && is_sure_word(value)) {
                *found++ = (piece_found){piece, value};
                at = after + value.size;
                piece = piece->next;
                continue;
            }
        }
        piece = piece->other;
    }
    return NULL;
}

/* Takes this many items, unless it meets the scan's stop or another form. */
static bool take_some(const item_forms *self, marked_text marked, item_scan *scan, size_t count,
                      query_list *list)
{
    const char *at = marked.text + scan->at;
    const char *stop = marked.text + smaller(scan->stop, scan->at + TEXT_AT_ONCE);
    uint64_t line = scan->line;
    /* No query is longer than its item. */
    query_writer writer = query_writer_open(list, count, TEXT_AT_ONCE + MAX_ITEM_SIZE);
    for (; count > 0 && at < stop; count--) {
        piece_found found[MAX_FORM_PAIRS + 1];
        const piece_found *last = match_item(self->first, marked, self->layout, at, found);
        if (!last || last->value.data - at > MAX_ITEM_SIZE)
            break;
#pragma GCC unroll 1
        for (const piece_found *each = found; each < last; each++) {
            const form_piece *piece = each->piece;
            if (piece->key != NO_KEY)
                query_add(&writer, piece->key,
                          (span){each->value.data - piece->name_back, piece->name_size},
                          each->value, piece->line);
        }
        query_end(&writer, line, true);
        at = last->value.data;
        line += (uint64_t)last->piece->line;
    }
    query_writer_close(&writer, list);
    scan->at = (size_t)(at - marked.text);
    scan->line = line;
    return count == 0 || at >= stop;
}

void item_forms_take(const item_forms *self, marked_text marked, item_scan *scan, query_list *list)
{
    /* A list must be full after the same query, whoever reads it. */
    const size_t count = scan->stops_when_full ? 1 : ITEMS_AT_ONCE;
    while (self->first && item_scan_goes_on(scan, list) &&
           take_some(self, marked, scan, count, list))
        continue;
}
