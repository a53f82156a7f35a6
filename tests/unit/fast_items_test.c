/* The job reader's fast items, against libyaml alone. */
#include "support/check.h"
#include "support/memory_run.h"
#include "support/random.h"
#include "text/problem.h"

#include <stdatomic.h>
#include <yaml.h>

static const char *const plain_items[] = {
    "- {op: move, quadrant: 341, dx: 2, dy: -1}",
    "- {id: z\xc3\xa9ro 1, op: zorder, depth: 2, row: 3, col: 1, expect: 11}  # a comment",
    "- op: move\n  quadrant: '341'\n  dx: \"2\"",
    "- {id: a b, quadrant: 1}",
    "- {id:  c, quadrant: 2}",
    "- {id: d, quadrant: 3}",
    "- {id: 'e, f', quadrant: 4}",
    "- {id: ' g', quadrant: 1}",
    "- {id: null, quadrant: 2}",
    "- tile: 3/3/6\n\n  # between keys\n  to: [quadkey, grid]\n  expect: [231, 3 6 3]",
    "- {\"op\": \"children\", \"quadkey\": \"1\"}",
    "- {longitude: -22.5, lat: +7e1, zoom: 3, expect: 1}",
    "- op: move\n  dx: 1\n  quadrant: 301",
    "- description: one up\n  tile: 3/3/6\n  x-owner: 'me, {too}'\n  op: parent",
    "- {quadrant: 1,\n   to: [tile,\n  grid]\n  }",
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
    "- {op: move, quadrant: 1, dx: null, dy: 1, row: NaN}",
    "- {op: move, quadrant: 1, dx: 1, dy: .nan, row: '', id: Nan}",
    "- {quadrant: null, depth: 0, dx: null, dx: 1}",
    "- {quadkey: '', quadrant: null, expect: ''}",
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

/* For lists in brackets, and for JSON Lines if they have one line. */
static const char *const plain_objects[] = {
    "{\"op\": \"move\", \"quadrant\": \"341\", \"dx\": 2, \"dy\": -1}",
    "{\"op\":\"zorder\",\"depth\":2,\"row\":3,\"col\":1,\"expect\":12}",
    "{ op: parent, tile: 3/3/6 , id: z\xc3\xa9ro, x-a: 1 }",
    "{\"id\":\", {a}, {b\",\"quadkey\":\"1\",\"to\":[\"tile\",\"grid\"]}",
    ("{\n  \"quadkey\" : \"9\",\n  \"to\": [\n    \"tile\",\n    \"grid\"\n  ],\n  \"wrap\": "
     "true\n}"),
    "{\n  \"op\": \"move\",\n  \"quadrant\": 1, # a comment\n  \"dx\": \"far\"\n}",
};

enum { ONE_LINE_OBJECTS = 4 };

static const char *const odd_objects[] = {
    "{\"id\": \"\\u00e9\\\"\", \"quadrant\": \"1\"}",
    "{\"id\": \"\\ud83c\\udfe0\", \"quadrant\": \"1\"}",
    "{\"quadrant\": null}",
    "{\"op\":\"move\",\"quadrant\":1.0,\"dx\":NaN,\"dy\":1.0,\"row\":null}",
    "{\"op\":\"move\",\"quadrant\":1.0,\"dx\":-1.0,\"dy\":0.0,\"row\":null}",
    "{\"quadrant\": {\"dx\": 1}, \"x-a\": [{\"quadrant\": 1}, {\"quadrant\": 2}, {}]}",
    "{\"id\": \"}, {quadrant: 1}, {quadrant: 2}, {dx: \\\\\", \"quadrant\": 3}",
    "{\n\t\"quadrant\": 1\n\t}",
    "{quadrant: 1, id: two\n words}",
    "{quadrant: 1,}",
    "{quadrant: 1}: 2",
    "{}",
    "[1, 2, 3]",
    "quadrant: 1",
    "341",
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

typedef void file_maker(buffer *text, random_state *random, unsigned items);

static void make_block_list(buffer *text, random_state *random, unsigned items)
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

static void add_object(buffer *text, const char *object, const char *line_break)
{
    for (; *object; object++)
        buffer_add(text, *object == '\n' ? span_of(line_break) : (span){object, 1});
}

static const char *pick_object(random_state *random, unsigned odd_one_in)
{
    return random_below(random, odd_one_in) > 0 ? RANDOM_PICK(random, plain_objects)
                                                : RANDOM_PICK(random, odd_objects);
}

static void make_list_in_brackets(buffer *text, random_state *random, unsigned items)
{
    static const struct {
        const char *head, *tail;
    } frames[] = {{"[", "]"},
                  {"{\"queries\": [", "], \"name\": \"n\"}\n"},
                  {"{\"jobs\":[{\"queries\":[\n", "\n]}]}"},
                  {"queries: [", "]\non_error: skip\n"},
                  {"jobs:\n  - queries: [\n      ", "] # done\n  - queries: [{tile: 0/0/0}]"}};
    static const char *const breaks[] = {"\n", "\n ", "\n    ", "\r\n      ", "\n\t", "\r     "};
    static const char *const commas[] = {",", ", ", ",\n", "\n, ", ", # {a}, {b}\n"};
    const size_t frame = random_below(random, COUNT_OF(frames));
    const char *line_break = RANDOM_PICK(random, breaks), *comma = RANDOM_PICK(random, commas);
    const unsigned odd_one_in = 4U << random_below(random, 6);
    buffer_add(text, span_of(frames[frame].head));
    /* libyaml gives nothing of a line that starts with a bracket until it has 1,024 characters. */
    buffer_printf(text, "%*s", random_below(random, 4) > 0 ? 1024 : 0, "");
    for (unsigned i = 0; i < items; i++) {
        add_object(text, i > 0 ? comma : "", line_break);
        add_object(text, pick_object(random, odd_one_in), line_break);
    }
    buffer_add(text, span_of(frames[frame].tail));
}

static void make_lines(buffer *text, random_state *random, unsigned items)
{
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r", " \n\n", "\n--- "};
    const char *line_end = RANDOM_PICK(random, line_ends);
    for (unsigned i = 0; i < items; i++) {
        add_object(text, i == 0 ? plain_objects[0] : pick_object(random, 8), "\n");
        buffer_add(text, span_of(line_end));
    }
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
    static file_maker *const makers[] = {make_block_list, make_list_in_brackets, make_block_list,
                                         make_list_in_brackets, make_lines};
    buffer text = {0};
    for (unsigned round = 0; round < rounds; round++) {
        text.size = 0;
        makers[round % COUNT_OF(makers)](&text, &random, 1 + random_below(&random, items));
        for (unsigned i = 0; i < mutations; i++)
            mutate(&text, &random);
        CHECK_CASE(runs_alike_both_ways(buffer_span(&text), NULL), "in round %u:\n%s", round,
                   buffer_string(&text));
    }
    buffer_free(&text);
}

static void mixed_items_read_alike(void)
{
    check_job_files(21, 300, 40, 0);
}

static void damaged_files_read_alike(void)
{
    check_job_files(22, 2000, 12, 1);
    check_job_files(23, 500, 12, 3);
}

static void files_longer_than_the_window_read_alike(void)
{
    check_job_files(24, 5, 4000, 0);
    check_job_files(25, 5, 4000, 1);
}

/* Each @ is a value. Most are words, so that the form is learnt before it is put to the test. */
static void add_with_values(buffer *text, const char *form, random_state *random)
{
    static const char *const words[] = {
        "1", "23", "301", "-2", "1111111111111111111111111111111111111111111111111111111111112"};
    static const char *const others[] = {
        "",  "-",   "null",  "NULL", "nullable", "---", "...",       "1 2", "- 1", "1 #", "1: 2",
        "~", "'1'", "\"1\"", "1,2",  "[1]",      "*a",  "z\xc3\xa9", " 1",  "1 ",  "\n"};
    for (; *form; form++)
        buffer_add(text, *form != '@'                   ? (span){form, 1}
                         : random_below(random, 24) > 0 ? span_of(RANDOM_PICK(random, words))
                                                        : span_of(RANDOM_PICK(random, others)));
}

static void items_of_one_form_read_alike_whatever_their_values(void)
{
    static const struct {
        const char *head, *forms[3], *tail;
    } lists[] = {
        {"",
         {"- {op: move, quadrant: @, dx: @}\n", "- {op: move, quadrant: @, dy: @}\r\n",
          "- {id: @, quadkey: '@'}\r"},
         ""},
        {"queries:\n",
         {"  - quadkey: @\n", "  - quadkey: @\n    id: @\n\n",
          "  - quadkey: @\n    x-a: @\n    expect: \"@\"\n"},
         ""},
        {"queries: [",
         {"{\"id\":\"@\",\"quadkey\":@},",
          "{\n            \"id\": @,\n            \"quadkey\": @\n }, ",
          "{\n            \"id\": @,\n            \"quadbin\": @\n }, "},
         "{}]"},
        {"{\"quadkey\":1}\n",
         {"{\"quadkey\":@}\n", "{\"quadkey\":@}\r", "{\"quadkey\":@}\r\n"},
         ""},
    };
    random_state random = 26;
    buffer text = {0};
    for (unsigned round = 0; round < 600; round++) {
        const size_t kind = round % COUNT_OF(lists);
        text.size = 0;
        buffer_add(&text, span_of(lists[kind].head));
        for (unsigned i = 0; i < 40; i++)
            add_with_values(&text, RANDOM_PICK(&random, lists[kind].forms), &random);
        buffer_add(&text, span_of(lists[kind].tail));
        CHECK_CASE(runs_alike_both_ways(buffer_span(&text), NULL), "in round %u:\n%s", round,
                   buffer_string(&text));
    }
    buffer_free(&text);
}

static atomic_size_t parsed_events;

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
        CHECK_CASE(parsed_events < 200, "as libyaml gave %zu events for %s", (size_t)parsed_events,
                   plain_items[kind]);
        CHECK(span_contains(buffer_span(&transcript), SPAN("\n101,convert,quadrant=1,1,ok,\n")));
        buffer_free(&text);
        buffer_free(&transcript);
    }
}

static void check_objects_are_taken(const char *head, const char *object, const char *between,
                                    const char *tail)
{
    buffer text = {0}, transcript = {0};
    for (unsigned i = 0; i < 2000; i++) {
        buffer_add(&text, span_of(i == 0 ? head : between));
        add_object(&text, i == 100 ? "{\"quadrant\": \"\\u0031\"}" : object, "\n ");
    }
    buffer_add(&text, span_of(tail));
    parsed_events = 0;
    run_in_memory(buffer_span(&text), &(memory_run_options){&kernel_portable, NULL, true},
                  &transcript);
    CHECK_CASE(parsed_events < 500, "as libyaml gave %zu events for %s%s", (size_t)parsed_events,
               head, object);
    CHECK(span_contains(buffer_span(&transcript), SPAN("\n101,convert,quadrant=1,1,ok,\n")));
    buffer_free(&text);
    buffer_free(&transcript);
}

static void plain_objects_are_taken_in_brackets_and_on_lines(void)
{
    for (size_t kind = 0; kind < COUNT_OF(plain_objects); kind++) {
        check_objects_are_taken("{\"queries\": [", plain_objects[kind], ", ", "]}");
        check_objects_are_taken("[", plain_objects[kind], ",", "]");
        check_objects_are_taken("queries: [\n ", plain_objects[kind], ",\n ", "]");
        if (kind < ONE_LINE_OBJECTS)
            check_objects_are_taken("", plain_objects[kind], "\n", "");
    }
}

RUN_TESTS(TEST(plain_objects_are_taken_in_brackets_and_on_lines), TEST(mixed_items_read_alike),
          TEST(damaged_files_read_alike), TEST(items_of_one_form_read_alike_whatever_their_values),
          TEST(files_longer_than_the_window_read_alike),
          TEST(plain_items_are_taken_and_again_after_an_odd_one))
