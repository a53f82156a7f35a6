#include "notation/path_form.h"

#include "text/memory.h"
#include "text/utf8.h"

#include <stdlib.h>

static const struct {
    const char *name;
    path_part_kind kind;
    const notation *notation;
} short_names[] = {
    {"z", PART_NOTATION, &depth_notation},
    {"x", PART_X, NULL},
    {"y", PART_Y, NULL},
    {"-y", PART_Y_FROM_BOTTOM, NULL},
    {"q", PART_NOTATION, &quadkey_notation},
};

/* A notation with no writer of its own, such as `path`, has nothing to put in a path. */
static bool can_be_placeholder(const notation *each)
{
    return each && notation_column_count(each) == 1;
}

static bool find_placeholder(span name, path_part *part)
{
    for (size_t i = 0; i < COUNT_OF(short_names); i++) {
        if (span_is(name, short_names[i].name)) {
            part->kind = short_names[i].kind;
            part->notation = short_names[i].notation;
            return true;
        }
    }
    part->kind = PART_NOTATION;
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
    for (const notation *const *each = cell_notations; *each; each++)
        if (can_be_placeholder(*each))
            suggestion_offer(&likely, (*each)->name);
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

bool path_form_parse(path_form *self, span text, const char *setting, problem *why)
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
            const bool goes_on = self->count > 0 && self->parts[self->count - 1].kind == PART_TEXT;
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

void path_form_free(path_form *self)
{
    free(self->parts);
    buffer_free(&self->texts);
}
