/* JSON tables as their readers give them, and the fast paths against yajl on seeded text. */
#include <config.h>

#include "format/json/parser.h"
#include "support/check.h"
#include "support/json_twins.h"
#include "support/random.h"

#ifdef HAVE_YAJL

/* For legibility, the text has ` for a double quote. A * in what is wanted skips to the line's end.
 */
static void check_table(const char *text, const char *wanted)
{
    buffer json = {0}, got = {0};
    for (const char *at = text; *at; at++)
        buffer_add_byte(&json, (char)(*at == '`' ? '"' : *at));
    transcribe_json_table(buffer_span(&json), true, &got);
    const char *next = buffer_string(&got);
    for (const char *at = wanted; *at; at++) {
        CHECK_CASE(*at == '*' || *next == (*at == '`' ? '"' : *at), "%s gives\n%s", text, got.data);
        next += *at == '*' ? strcspn(next, "\n") : 1;
    }
    CHECK_CASE(*next == '\0', "%s gives\n%s", text, got.data);
    const char *difference = compare_json_readers(buffer_span(&json), 1);
    CHECK_CASE(!difference, "%s differs in %s", text, difference);
    buffer_free(&json);
    buffer_free(&got);
}

static void the_first_object_names_the_columns(void)
{
    check_table(
        "{`a`:1.50,`b`:`x`}\r\n\r\n {`b`: `\\u00e9\\``, `c`: [1, {`d`: ` `}]} "
        "\r{`a`:null,`c`:true}",
        "jsonl a b\n1: 1.50 'x'\n3: null '\u00e9`' +c=[1,{`d`:` `}]\n4: null null +c=true\n");
}

static void a_broken_line_is_one_bad_row(void)
{
    check_table(
        "{`a`:\n{`a`:1}\n{`a`:2,`b\n7\n{`a`:3,`a`:4}\n{`b`:1,`b`:2}\n{`a`:`\\ud800`}\n{`a`:05}\n{`"
        "a`:6}",
        "jsonl a\n1: null ! the JSON is broken: it ends too soon*\n2: 1\n3: 2 ! the JSON*\n"
        "4: null ! '7' is not an object*\n5: 3 ! the object has the key 'a' twice*\n"
        "6: null ! the object has the key 'b' twice*\n7: null ! the JSON is broken at '`\\ud800*\n"
        "8: 0 ! the JSON is broken at '5}'*\n9: 6\n");
}

static void tiles_may_be_arrays(void)
{
    check_table(
        "[270, 171, 9]\n[1,2]\n\x1e[0,0,0]",
        "jsonl x y z\n1: 270 171 9\n2: null null null ! '[1,2]' is not [x, y, z]*\n3: 0 0 0\n");
    check_table("[[1,2,3],\n[4,5,6]]", "json x y z\n1: 1 2 3\n2: 4 5 6\n");
    check_table("[\n  1,\n  2,\n  3\n]\n[\n  4,5,6]", "json x y z\n1: 1 2 3\n6: 4 5 6\n");
    check_table("[1.5, 2.5]", "failed at 1: '[1.5, 2.5]' is neither*\n");
}

static void arrays_and_sequences_may_have_any_layout(void)
{
    check_table("\n[{`a`:`],`},\n {\n`a`\n:\n2}, null\n][{`a`:`\\\\`}]",
                "json a\n2: '],'\n3: 2\n6: null ! 'null' is not an object*\n7: '\\'\n");
    check_table("{\n  `a`: 1\n}\n{\n  `a`: 2\n}", "json a\n1: 1\n4: 2\n");
    check_table("{`a`:1}{`a`:2}", "json a\n1: 1\n1: 2\n");
    check_table("[ ]", "json\n");
    check_table("{`a`:[\n{`b`:1},\n{`b`:2}\n]}", "json a\n1: [{`b`:1},{`b`:2}]\n");
    check_table("{`a`:1}\n{`a`:\n{`b`:2}\n} {`a`:3}\n", "jsonl a\n1: 1\n2: {`b`:2}\n4: 3\n");
}

static void a_broken_array_ends_the_table(void)
{
    check_table("[{`a`:1},\n{`a`:2}",
                "json a\n1: 1\n2: 2\nfailed at 2: the array is never closed*\n");
    check_table(
        "[{`a`:1},\n{`a`:`x",
        "json a\n1: 1\nfailed at 2: the JSON is broken at '{`a`:`x': this is never closed*\n");
    check_table("[{`a`:1}\n{`a`:2}]",
                "json a\n1: 1\nfailed at 2: the JSON is broken at '{`a`:2}]': a comma*\n");
    check_table("[{`a`:1},\n]", "json a\n1: 1\nfailed at 2: the JSON is broken at ']'*\n");
    check_table("[{`a`:1},{\n`a`:NaN}]",
                "json a\n1: 1\nfailed at 2: the JSON is broken at 'NaN}'*\n");
    check_table("[{`a`:1},{`a`:2,\n{`a`:3}]",
                "json a\n1: 1\nfailed at 2: the JSON is broken at '{`a`:3}]'*\n");
    check_table("[{`a`:1}]\n]",
                "json a\n1: 1\nfailed at 2: the JSON is broken at ']': more follows*\n");
}

#define POINT "{`type`:`Point`,`coordinates`:[1,2]}"
#define FEATURE "{`geometry`:" POINT ",`properties`:{`a`:1},`type`:`Feature`}"

static void features_come_in_collections_and_sequences(void)
{
    check_table("{`features`: [" FEATURE
                ",\n{`type`:`Feature`,`geometry`:null,`properties`:null}],\n"
                "`type`:`FeatureCollection`}\n\x1e" POINT "\n{`type`:`Fea\n[" FEATURE "]",
                "geojson a shape\n1: 1 " POINT "\n2: null null\n4: null " POINT "\n"
                "5: null null ! the JSON is broken*\n6: 1 " POINT "\n");
    check_table(
        "{`type`:`Feature`,`id`:`x`,`geometry`:{\n `type`: `Point`, `coordinates`: [1, 2]}}",
        "geojson id shape\n1: 'x' " POINT "\n");
    check_table("{`type`:`FeatureCollection`,`features`:[]}", "geojson shape\n");
    check_table("{`type`:`Point`,`features`:[{`a`:1}]}",
                "jsonl type features\n1: 'Point' [{`a`:1}]\n");
}

static void a_collection_is_checked_around_its_features(void)
{
    check_table("{`crs`:`EPSG:3857`,`features`:[" FEATURE "]}",
                "failed at 1: the crs is 'EPSG:3857'*\n");
    check_table("{`features`:[" FEATURE "],`crs`:{`properties`:{`code`:27700}}}",
                "geojson a shape\n1: 1 " POINT "\nfailed at 1: the crs is '27700'*\n");
    check_table("{`features`:[" FEATURE "],`features`:[]}",
                "geojson a shape\n1: 1 " POINT
                "\nfailed at 1: the collection has the key 'features' twice*\n");
    check_table("{`features`:[" FEATURE "]",
                "geojson a shape\n1: 1 " POINT
                "\nfailed at 1: the FeatureCollection is never closed*\n");
}

static void csv_with_brackets_is_not_json(void)
{
    static const char *const tables[] = {"[id],quadkey\n1,0231", "{7F3A-11},0231",
                                         "[2026-01-31]\nquadkey", "{`a`:1}\t0231", "[1,2,3],0231"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        check_table(tables[i], "");
}

static void add_random_object(buffer *text, random_state *random)
{
    static const char *const keys[] = {
        "a", "b", "", "\u00e9", "a_key_that_is_longer_than_a_guess", "\\u0061", "c", "d"};
    static const char *const values[] = {"0",
                                         "-0.5",
                                         "12345678901234567890",
                                         "1E+9",
                                         "2e-1",
                                         "true",
                                         "false",
                                         "null",
                                         "\"\"",
                                         "\"0231\"",
                                         "\"}],\u20ac\U0001F600\"",
                                         "\"\\\"\\\\\"",
                                         "[1, {\"a\": 2}]"};
    static const char *const spaces[] = {"", "", "", "", "", "", " ", "\t "};
    const unsigned count = random_below(random, 5),
                   first = random_below(random, 3) ? 0 : random_below(random, 8);
    buffer_add_byte(text, '{');
    for (unsigned i = 0; i < count; i++) {
        const char *space = RANDOM_PICK(random, spaces);
        const char *name = keys[random_below(random, 20) ? (first + i) % COUNT_OF(keys) : 0];
        buffer_printf(text, "%s\"%s\":%s%s", i > 0 ? "," : "", name, space,
                      RANDOM_PICK(random, values));
    }
    buffer_printf(text, "%s}", RANDOM_PICK(random, spaces));
}

static void fast_paths_agree_with_yajl(void)
{
    static const char damage[] = "\"\\{}[],: \n\r\t0.e-+\x1e\x01\x80\xed\xff";
    random_state random = 1;
    buffer text = {0};
    for (unsigned round = 0; round < 4000; round++) {
        const bool is_array = round % 3 == 0;
        text.size = 0;
        buffer_printf(&text, "%s", is_array ? "[" : "");
        for (unsigned left = round % 500 == 0 ? 600 : 1 + random_below(&random, 8); left > 0;
             left--) {
            add_random_object(&text, &random);
            buffer_printf(&text, "%s", !is_array ? "\n" : left > 1 ? ",\n" : "]");
        }
        for (unsigned left = random_below(&random, 3); left > 0; left--) {
            const size_t place = random_below(&random, text.size);
            text.data[place] = RANDOM_PICK(&random, damage);
        }
        const char *difference = compare_json_readers(buffer_span(&text), 1 + round % 40);
        CHECK_CASE(!difference, "%s differs in %s", buffer_string(&text), difference);
    }
    buffer_free(&text);
}

RUN_TESTS(TEST(the_first_object_names_the_columns), TEST(a_broken_line_is_one_bad_row),
          TEST(tiles_may_be_arrays), TEST(arrays_and_sequences_may_have_any_layout),
          TEST(a_broken_array_ends_the_table), TEST(features_come_in_collections_and_sequences),
          TEST(a_collection_is_checked_around_its_features), TEST(csv_with_brackets_is_not_json),
          TEST(fast_paths_agree_with_yajl))

#else

static void csv_with_json_in_it_needs_no_parser(void)
{
    buffer got = {0};
    transcribe_json_table(SPAN("{\"a\":1},0231"), true, &got);
    CHECK_EQUAL(got.size, 0);
    transcribe_json_table(SPAN("{\"a\":1}"), true, &got);
    CHECK(span_contains(buffer_span(&got), SPAN("libyajl-dev")));
    buffer_free(&got);
}

RUN_TESTS(TEST(csv_with_json_in_it_needs_no_parser))

#endif
