/* The job reader's fast items, against libyaml alone. */
#include "support/check.h"
#include "support/memory_run.h"
#include "support/random.h"
#include "text/problem.h"

#include <yaml.h>

static const char *const plain_items[] = {
    "- {op: move, quadrant: 341, dx: 2, dy: -1}",
    "- {id: z\xc3\xa9ro 1, op: zorder, depth: 2, row: 3, col: 1, expect: 11}  # a comment",
    "- op: move\n  quadrant: '341'\n  dx: \"2\"",
    "- tile: 3/3/6\n\n  # between keys\n  to: [quadkey, grid]\n  expect: [231, 3 6 3]",
    "- {\"op\": \"children\", \"quadkey\": \"1\"}",
    "- {longitude: -22.5, lat: +7e1, zoom: 3, expect: 1}",
    "- op: move\n  dx: 1\n  quadrant: 301",
};

static const char *const odd_items[] = {
    "- &a {quadrant: 1}",
    "- *a",
    "- {<<: {op: move}, quadrant: 2}",
    "- id: |\n    - {quadrant: 1}\n    - {quadrant: 2}\n  quadrant: 3",
    "- id: \"x\n  - {quadrant: 1}\n  - y\"\n  quadrant: 3",
    "- id: one\n    two\n  quadrant: 3",
    "- {quadrant: 1,\n   dx: 2}",
    "- {quadrant: 1, quadrant: 2}",
    "- {quadrant: , dx: ~}",
    "- {quadrant:341}",
    "- quadrant: !!str 1",
    "- id: 'it''s'\n  quadrant: 1",
    "- id: \"a\\tb\"\n  quadrant: 1",
    "-   quadrant: 1\n    to:\n    - tile\n    - grid",
    "- [1, 2]",
    "- 341",
    "-",
    "# - {quadrant: 1}",
};

static const char *const splinters[] = {
    " ",
    "\t",
    "\n",
    "\r",
    "- ",
    ": ",
    ":",
    "#",
    " #",
    "'",
    "\"",
    "{",
    "}",
    "[",
    "]",
    ",",
    "&a ",
    "*a",
    "? ",
    "|",
    "\\",
    "\xc2\x85",
    "\xe2\x80\xa8",
    "\xff",
    "\1",
    "%",
    "@",
    "~",
    "null",
    "-",
    "!",
    "---\n",
    "...\n",
    "\xef\xbb\xbf",
};

static void add_item(buffer *text, const char *item, int indent, const char *line_end)
{
    span line;
    for (span rest = span_of(item); span_split(&rest, '\n', &line);)
        buffer_printf(text, "%*s%.*s%s", indent, "", (int)line.size, line.data, line_end);
}

static void make_job_file(buffer *text, random_state *random, unsigned items)
{
    static const char *const heads[] = {"", "queries:", "name: n\nqueries:", "jobs:\n- queries:"};
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r"};
    const char *head = RANDOM_PICK(random, heads), *line_end = RANDOM_PICK(random, line_ends);
    const int indent = (int)random_size(random, 4) + (*head == 'j' ? 2 : 0);
    add_item(text, head, 0, line_end);
    add_item(text, odd_items[0], indent, line_end);
    for (unsigned i = 0; i < items; i++)
        add_item(text,
                 random_below(random, 8) > 0 ? RANDOM_PICK(random, plain_items)
                                             : RANDOM_PICK(random, odd_items),
                 indent, line_end);
    if (*head && random_below(random, 2))
        add_item(text, "on_error: skip", 0, line_end);
}

static void mutate(buffer *text, random_state *random)
{
    const size_t at = random_below(random, text->size);
    const span added = random_below(random, 4) ? span_of(RANDOM_PICK(random, splinters)) : SPAN("");
    const size_t removed = added.size == 0 || random_below(random, 2);
    buffer_reserve(text, added.size);
    memmove(text->data + at + added.size, text->data + at + removed, text->size - at - removed);
    memcpy(text->data + at, added.data, added.size);
    text->size += added.size - removed;
}

static void check_job_files(random_state random, unsigned rounds, unsigned items,
                            unsigned mutations)
{
    buffer text = {0};
    for (unsigned round = 0; round < rounds; round++) {
        text.size = 0;
        make_job_file(&text, &random, 1 + random_below(&random, items));
        for (unsigned i = 0; i < mutations; i++)
            mutate(&text, &random);
        CHECK_CASE(runs_alike_both_ways(buffer_span(&text), NULL), "in round %u:\n%s", round,
                   buffer_string(&text));
    }
    buffer_free(&text);
}

static void mixed_items_read_alike(void)
{
    check_job_files(21, 300, 30, 0);
}

static void damaged_files_read_alike(void)
{
    check_job_files(22, 2000, 12, 1);
    check_job_files(23, 500, 12, 3);
}

static void files_longer_than_the_window_read_alike(void)
{
    check_job_files(24, 6, 8000, 0);
    check_job_files(25, 6, 8000, 1);
}

static size_t parsed_events;

// NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names
int __wrap_yaml_parser_parse(yaml_parser_t *parser, yaml_event_t *event);
int __real_yaml_parser_parse(yaml_parser_t *parser, yaml_event_t *event);

int __wrap_yaml_parser_parse(yaml_parser_t *parser, yaml_event_t *event)
{
    parsed_events++;
    return __real_yaml_parser_parse(parser, event);
}
// NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp)

/* A scanner that took nothing would agree with libyaml too. */
static void plain_items_are_taken_and_again_after_an_odd_one(void)
{
    for (size_t kind = 0; kind < COUNT_OF(plain_items); kind++) {
        buffer text = {0}, transcript = {0};
        for (unsigned i = 0; i < 1000; i++)
            add_item(&text, i == 100 ? odd_items[0] : plain_items[kind], 2,
                     kind % 2 ? "\r\n" : "\n");
        parsed_events = 0;
        run_in_memory(buffer_span(&text), &(memory_run_options){&kernel_portable, NULL, true},
                      &transcript);
        CHECK_CASE(parsed_events < 200, "as libyaml gave %zu events for %s", parsed_events,
                   plain_items[kind]);
        CHECK(span_contains(buffer_span(&transcript), SPAN("\n101,convert,quadrant=1,1,ok,\n")));
        buffer_free(&text);
        buffer_free(&transcript);
    }
}

RUN_TESTS(TEST(mixed_items_read_alike), TEST(damaged_files_read_alike),
          TEST(files_longer_than_the_window_read_alike),
          TEST(plain_items_are_taken_and_again_after_an_odd_one))
