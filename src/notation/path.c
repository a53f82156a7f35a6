#include "notation/path.h"

#include "batch/batch.h"
#include "text/memory.h"
#include "text/print.h"
#include "text/utf8.h"

#include <stdlib.h>

/* What a pattern's token matches. Those from TOKEN_QUADKEY on each place a tile alone. */
typedef enum {
    TOKEN_TEXT,
    TOKEN_Z,
    TOKEN_X,
    TOKEN_Y,
    TOKEN_Y_FROM_BOTTOM,
    TOKEN_QUADKEY,
    TOKEN_QUADRANT,
    TOKEN_PMTILES,
    TOKEN_QUADBIN,
    TOKEN_ZORDER,
    TOKEN_HILBERT,
    TOKEN_KINDS
} token_kind;

/* The column that each stands for, and its short name if it has one. */
static const struct {
    const notation *notation;
    size_t column;
    const char *name;
} token_columns[TOKEN_KINDS] = {
    [TOKEN_Z] = {&depth_notation, 0, "z"},
    [TOKEN_X] = {&xyz_notation, 1, "x"},
    [TOKEN_Y] = {&xyz_notation, 2, "y"},
    [TOKEN_Y_FROM_BOTTOM] = {&mbtiles_notation, 2, "-y"},
    [TOKEN_QUADKEY] = {&quadkey_notation, 0, "q"},
    [TOKEN_QUADRANT] = {.notation = &quadrant_notation},
    [TOKEN_PMTILES] = {.notation = &pmtiles_notation},
    [TOKEN_QUADBIN] = {.notation = &quadbin_notation},
    [TOKEN_ZORDER] = {.notation = &zorder_notation},
    [TOKEN_HILBERT] = {.notation = &hilbert_notation},
};

/* A placeholder is one value, so its notation must have exactly one column. */
static bool can_be_placeholder(const notation *each)
{
    return each && notation_column_count(each) == 1;
}

static bool find_placeholder(span name, path_part *part)
{
    for (token_kind kind = TOKEN_Z; kind <= TOKEN_QUADKEY; kind++) {
        if (span_is(name, token_columns[kind].name)) {
            part->column = token_columns[kind].column;
            part->notation = token_columns[kind].notation;
            return true;
        }
    }
    part->notation = notation_find(cell_notations, name);
    return can_be_placeholder(part->notation);
}

static phrase placeholder_advice(span name)
{
    /* These are the names in Leaflet's and WMTS's own templates. */
    static const char *const known[][2] = {
        {"s", "write one of the server's subdomains, such as a, in its place"},
        {"r", "remove it, or write @2x in its place"},
        {"TileMatrix", "write {z}"},
        {"TileCol", "write {x}"},
        {"col", "write {x}"},
        {"TileRow", "write {y}"},
        {"row", "write {y}"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (span_is(name, known[i][0]))
            return phrase_of("%s", known[i][1]);
    suggestion likely = {.typed = name};
    for (const notation *const *each = cell_notations; *each; each++) {
        if (can_be_placeholder(*each))
            suggestion_offer(&likely, (*each)->name);
        for (size_t i = 0; !(*each)->only_for && i < notation_column_count(*each); i++)
            if (span_is(name, (*each)->name) || span_is(name, (*each)->columns[i].name))
                return phrase_of("a template cannot hold it, so write it as a column (--to %s)",
                                 (*each)->name);
    }
    return suggestion_advice(&likely, "use {z}, {x}, {y}, {-y}, {q} or a notation of one column, "
                                      "and write a brace as {{ or }}");
}

static bool is_one_line_of_utf8(span text)
{
    for (size_t size; text.size > 0; text = span_from(text, size)) {
        uint32_t code_point = 0;
        size = utf8_decode(text, &code_point);
        if (size == 0 || (code_point < ' ' && code_point != '\t'))
            return false;
    }
    return true;
}

static path_part *add_part(path_form *self)
{
    self->parts = grow_by_one(self->parts, self->count, sizeof *self->parts);
    self->parts[self->count] = (path_part){.text = {self->texts.data + self->texts.size, 0}};
    return &self->parts[self->count++];
}

static void add_text(path_form *self, path_part *part, span text)
{
    buffer_add(&self->texts, text);
    part->text.size += text.size;
}

/* `setting` is its name in messages, which have no location. Free the form even after a failure. */
static bool path_form_parse(path_form *self, span text, const char *setting, problem *why)
{
    *self = (path_form){0};
    if (text.size > MAX_PATH_FORM_SIZE)
        return fail(why, NOWHERE, "%s is longer than %s; shorten it", setting,
                    counted(MAX_PATH_FORM_SIZE, "byte").text);
    if (!is_one_line_of_utf8(text))
        return fail(why, NOWHERE,
                    "%s %s has a control character, or is not UTF-8; write it as one line of text",
                    setting, quoted(text).text);
    /* The parts point into this buffer, so it must not move. */
    buffer_reserve(&self->texts, text.size);
    bool has_placeholder = false;
    for (span rest = text; rest.size > 0;) {
        const bool is_brace = rest.data[0] == '{' || rest.data[0] == '}';
        if (!is_brace || (rest.size > 1 && rest.data[1] == rest.data[0])) {
            const bool goes_on = self->count > 0 && !self->parts[self->count - 1].notation;
            add_text(self, goes_on ? &self->parts[self->count - 1] : add_part(self),
                     (span){rest.data, 1});
            rest = span_from(rest, is_brace ? 2 : 1);
            continue;
        }
        const char *close = rest.data[0] == '{' ? memchr(rest.data, '}', rest.size) : NULL;
        if (!close)
            return fail(
                why, NOWHERE,
                "%s has a brace with no partner at %s; add it, or write a brace as {{ or }}",
                setting, quoted(rest).text);
        const span name = span_between(rest.data + 1, close);
        path_part *part = add_part(self);
        add_text(self, part, span_between(rest.data, close + 1));
        if (!find_placeholder(name, part))
            return fail(why, NOWHERE, "%s has the unknown placeholder %s; %s", setting,
                        quoted(part->text).text, placeholder_advice(name).text);
        has_placeholder = true;
        rest = span_from(rest, part->text.size);
    }
    return has_placeholder ||
           fail(why, NOWHERE, "%s %s has no placeholder; mark the tile's place, as in '%s'",
                setting, quoted(text).text, "{z}/{x}/{y}");
}

static void path_form_free(path_form *self)
{
    free(self->parts);
    buffer_free(&self->texts);
}

/* Text is copied in whole blocks, which may reach this far past its end. */
enum { COPY_SLACK = 32 };

static void describe_part(notation *path, const path_part *part)
{
    if (!part->notation) {
        path->columns[0].width += part->text.size;
    } else {
        path->columns[0].width += part->notation->columns[part->column].width + 1;
        path->deepest = (unsigned)smaller(path->deepest, part->notation->deepest);
    }
}

static void print_paths(results *out, const struct kernel *kernel, char separator)
{
    const path_template *self = out->template;
    const size_t count = out->count;
    for (const path_part *part = self->form.parts; part < self->form.parts + self->form.count;
         part++) {
        if (!part->notation) {
            for (size_t i = 0; i < count; i++)
                out->ends[i] = copy_padded(out->ends[i], part->text);
        } else {
            /* A column is printed with a separator after it, which is then taken back. */
            part->notation->columns[part->column].print(out, kernel, ' ');
            for (size_t i = 0; i < count; i++)
                out->ends[i]--;
        }
    }
    for (size_t i = 0; i < count; i++)
        results_end_column(out, i, out->ends[i], separator);
}

path_template *path_template_new(span text, problem *why)
{
    path_template *self = allocate(1, sizeof *self);
    if (!path_form_parse(&self->form, text, "template", why)) {
        path_template_free(self);
        return NULL;
    }
    const path_part *parts = self->form.parts;
    const bool is_digits =
        self->form.count == 1 && parts->notation && notation_hides_root(parts->notation);
    self->notation = (notation){
        .name = "path",
        .deepest = QB_MAX_DEPTH,
        .columns = {{"path", is_digits ? COLUMN_DIGITS : COLUMN_TEXT, COPY_SLACK, print_paths}},
    };
    for (size_t i = 0; i < self->form.count; i++)
        describe_part(&self->notation, &parts[i]);
    return self;
}

void path_template_free(path_template *self)
{
    if (self)
        path_form_free(&self->form);
    free(self);
}

/* A pattern is a run of tokens, each literal text or a number. A number takes a whole run of digits
 * and never gives any back, so a try at one place has only one way to go, and each run of digits is
 * read at most once for each token. */

typedef struct {
    token_kind kind;
    span text;      /* the literal, or the placeholder as it was written */
    bool is_repeat; /* of an earlier token's kind, so it must match the same digits */
} pattern_token;

struct path_pattern {
    notation notation;
    path_form form;
    phrase shown;
    pattern_token *tokens;
    size_t token_count;
    bool has[TOKEN_KINDS];
    token_kind place; /* the kind that places the tile; with x, its y */
};

static void add_token(path_pattern *self, token_kind kind, span text)
{
    self->tokens = grow_by_one(self->tokens, self->token_count, sizeof *self->tokens);
    self->tokens[self->token_count++] = (pattern_token){kind, text, self->has[kind]};
    self->has[kind] = true;
}

static bool add_tokens_of_part(path_pattern *self, const path_part *part, problem *why)
{

    if (part->notation == &tile_notation || part->notation == &tms_notation) {
        add_token(self, TOKEN_Z, part->text);
        add_token(self, TOKEN_TEXT, SPAN("/"));
        add_token(self, TOKEN_X, part->text);
        add_token(self, TOKEN_TEXT, SPAN("/"));
        add_token(self, part->notation == &tms_notation ? TOKEN_Y_FROM_BOTTOM : TOKEN_Y,
                  part->text);
        return true;
    }
    for (token_kind kind = TOKEN_TEXT; kind < TOKEN_KINDS; kind++) {
        if (token_columns[kind].notation == part->notation &&
            token_columns[kind].column == part->column) {
            add_token(self, kind, part->text);
            return true;
        }
    }
    return fail(why, NOWHERE, "pattern has %s, which names no tile; use {z}, {x} and {y}, or {q}",
                quoted(part->text).text);
}

static bool check_numbers_are_apart(const path_pattern *self, problem *why)
{
    for (size_t i = 1; i < self->token_count; i++) {
        const pattern_token *left = &self->tokens[i - 1], *right = &self->tokens[i];
        if ((left->kind != TOKEN_TEXT || is_digit(left->text.data[left->text.size - 1])) &&
            (right->kind != TOKEN_TEXT || is_digit(right->text.data[0])))
            return fail(why, NOWHERE,
                        "in pattern, %s runs into %s, but a number is matched whole; put the text "
                        "that parts them between, or remove the digits",
                        quoted(left->text).text, quoted(right->text).text);
    }
    return true;
}

static bool choose_place(path_pattern *self, problem *why)
{
    size_t ways = 0;
    for (token_kind kind = TOKEN_Y; kind < TOKEN_KINDS; kind++) {
        if (self->has[kind]) {
            self->place = kind;
            ways++;
        }
    }
    if (ways > 1 || (self->has[TOKEN_X] && self->place >= TOKEN_QUADKEY))
        return fail(why, NOWHERE, "pattern %s names the tile in two ways; keep one of them",
                    self->shown.text);
    return (ways == 1 && (self->has[TOKEN_X] || self->place >= TOKEN_QUADKEY)) ||
           fail(why, NOWHERE, "pattern %s does not name a whole tile; give it {x} and {y}, or {q}",
                self->shown.text);
}

path_pattern *path_pattern_new(span text, problem *why)
{
    path_pattern *self = allocate(1, sizeof *self);
    self->shown = quoted(text);
    bool ok = path_form_parse(&self->form, text, "pattern", why);
    for (size_t i = 0; ok && i < self->form.count; i++)
        ok = add_tokens_of_part(self, &self->form.parts[i], why);
    if (!ok || !check_numbers_are_apart(self, why) || !choose_place(self, why)) {
        path_pattern_free(self);
        return NULL;
    }
    self->notation = tile_notation;
    if (!self->has[TOKEN_Z] && (self->place < TOKEN_QUADKEY || self->place >= TOKEN_ZORDER)) {
        self->notation.keys |= KEY_BIT(KEY_DEPTH);
        self->notation.binds_depth_header = true;
    }
    return self;
}

void path_pattern_free(path_pattern *self)
{
    if (self) {
        path_form_free(&self->form);
        free(self->tokens);
    }
    free(self);
}

const notation *path_pattern_notation(const path_pattern *self)
{
    return &self->notation;
}

/* The size of the run of digits that starts the text, or 0 if the kind cannot have them all. */
static size_t number_size(span text, token_kind kind)
{
    const char least = kind == TOKEN_QUADRANT ? '1' : '0';
    const char most = (char)(kind == TOKEN_QUADRANT ? '4' : kind == TOKEN_QUADKEY ? '3' : '9');
    size_t size = 0;
    while (size < text.size && text.data[size] >= least && text.data[size] <= most)
        size++;
    return size < text.size && is_digit(text.data[size]) ? 0 : size;
}

/* The size of the match that starts the text, or 0. */
static size_t match_here(const path_pattern *self, span text, span numbers[TOKEN_KINDS])
{
    span rest = text;
    for (const pattern_token *token = self->tokens; token < self->tokens + self->token_count;
         token++) {
        span found = token->text;
        if (token->kind == TOKEN_TEXT) {
            if (!span_starts_with(rest, found))
                return 0;
        } else {
            found = (span){rest.data, number_size(rest, token->kind)};
            if (found.size == 0 || (token->is_repeat && !span_equals(found, numbers[token->kind])))
                return 0;
            numbers[token->kind] = found;
        }
        rest = span_from(rest, found.size);
    }
    return text.size - rest.size;
}

static bool find_match(const path_pattern *self, span text, span numbers[TOKEN_KINDS], span *match)
{
    const pattern_token *first = self->tokens;
    for (size_t at = 0; at < text.size; at++) {
        if (first->kind == TOKEN_TEXT) {
            const char *next = memchr(text.data + at, first->text.data[0], text.size - at);
            if (!next)
                return false;
            at = (size_t)(next - text.data);
        } else if (!is_digit(text.data[at]) || (at > 0 && is_digit(text.data[at - 1]))) {
            continue;
        }
        *match = (span){text.data + at, match_here(self, span_from(text, at), numbers)};
        if (match->size > 0)
            return true;
    }
    return false;
}

static bool read_number(span digits, uint128 most, uint128 *value)
{
    bool is_negative;
    return parse_index(digits, false, value, &is_negative) == PARSE_OK && *value <= most;
}

static bool place_tile(token_kind place, const span numbers[TOKEN_KINDS], unsigned depth,
                       qb_cell *cell)
{
    const span digits = numbers[place];
    const uint64_t last = last_index(depth);
    uint128 value = 0, x = 0;
    if (place == TOKEN_QUADKEY)
        return qb_cell_from_quadkey(digits.data, digits.size, cell) == QB_OK;
    if (place == TOKEN_QUADRANT)
        return qb_cell_from_quadrant(digits.data, digits.size, cell) == QB_OK;
    if (!read_number(digits, place >= TOKEN_ZORDER ? ~(uint128)0 : UINT64_MAX, &value))
        return false;
    switch (place) {
    case TOKEN_PMTILES:
        return qb_cell_from_pmtiles((uint64_t)value, cell) == QB_OK;
    case TOKEN_QUADBIN:
        return qb_cell_from_quadbin((uint64_t)value, cell) == QB_OK;
    case TOKEN_ZORDER:
        return qb_cell_from_zorder(index_of(value), depth, cell) == QB_OK;
    case TOKEN_HILBERT:
        return qb_cell_from_hilbert(index_of(value), depth, cell) == QB_OK;
    default:
        if (value > last || !read_number(numbers[TOKEN_X], last, &x))
            return false;
        *cell = (qb_cell){(uint64_t)(place == TOKEN_Y ? value : last - value), (uint64_t)x,
                          (uint8_t)depth};
        return true;
    }
}

pattern_status path_pattern_find(const path_pattern *self, span text, unsigned depth, span *match,
                                 qb_cell *cell)
{
    span numbers[TOKEN_KINDS] = {0};
    uint128 z = depth;
    if (!find_match(self, text, numbers, match))
        return PATTERN_NO_MATCH;
    if (self->has[TOKEN_Z] && !read_number(numbers[TOKEN_Z], QB_MAX_DEPTH, &z))
        return PATTERN_TOO_DEEP;
    return place_tile(self->place, numbers, (unsigned)z, cell) &&
                   (!self->has[TOKEN_Z] || cell->depth == z)
               ? PATTERN_FOUND
               : PATTERN_OFF_GRID;
}

void path_pattern_read(const path_pattern *self, batch *rows)
{
    const bool is_given_depth = has_key(self->notation.keys, KEY_DEPTH);
    for (size_t row = 0; row < rows->count; row++) {
        const unsigned depth = is_given_depth ? (unsigned)rows->columns[KEY_DEPTH].low[row] : 0;
        span match;
        qb_cell cell;
        const pattern_status status =
            path_pattern_find(self, rows->columns[KEY_TILE].fields[row], depth, &match, &cell);
        cell_put(&rows->cells, row, status == PATTERN_FOUND ? cell : (qb_cell){0});
        if (status == PATTERN_FOUND || batch_mark_if_missing(rows, row, KEY_TILE))
            continue;
        if (status == PATTERN_NO_MATCH)
            REFUSE_JUNK(rows, row, KEY_TILE,
                        "%s has no match for the pattern %s; change the pattern, or leave the row "
                        "out",
                        batch_quote(rows, row, KEY_TILE).text, self->shown.text);
        else
            REFUSE_ROW(rows, row, KEY_TILE,
                       "the pattern %s first matches %s, which is %s; if the tile comes later, "
                       "start the pattern with the text before it",
                       self->shown.text, quoted(match).text,
                       status == PATTERN_TOO_DEEP ? "deeper than 64" : "off the grid");
    }
}
