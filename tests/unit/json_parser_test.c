/* The JSON parser's events and faults. What is valid follows RFC 8259 and RFC 3629. */
#include <config.h>

#include "format/json/features.h"
#include "support/check.h"

#ifdef HAVE_YAJL

static bool note_event(void *notes, const json_event *event)
{
    buffer_printf(notes, "%u%c", event->depth, "0bnsk{}[]"[event->type]);
    buffer_add(notes, event->source);
    if (event->type == JSON_STRING || event->type == JSON_KEY) {
        buffer_add_byte(notes, '=');
        buffer_add(notes, event->text);
    }
    buffer_add_byte(notes, ' ');
    return !span_equals(event->text, SPAN("stop"));
}

static void check_events(const char *text, json_status status, const char *events)
{
    problem why = {0};
    buffer notes = {0};
    CHECK(json_parser_load("reading JSON", NOWHERE, &why));
    CHECK_EQUAL(json_parse(span_of(text), note_event, &notes).status, status);
    CHECK_TEXT(buffer_span(&notes), events);
    buffer_free(&notes);
}

static void check_fault(const char *text, json_status status, size_t offset, const char *cause)
{
    problem why = {0};
    CHECK(json_parser_load("reading JSON", NOWHERE, &why));
    const json_outcome outcome = json_parse(span_of(text), NULL, NULL);
    CHECK_CASE(outcome.status == status && outcome.offset == offset && strstr(outcome.cause, cause),
               "%s gives %d at %zu: %s", text, outcome.status, outcome.offset,
               outcome.cause ? outcome.cause : "");
}

static void events_have_their_depth_source_and_text(void)
{
    check_events(" { \"a\\u00e9\" : [ 1.50e+3 , true,null ],\n\"\":\"\\ud83d\\uDE00\\\\ud800\" } ",
                 JSON_OK,
                 "0{{ 1k\"a\\u00e9\"=a\u00e9 1[[ 2n1.50e+3 2btrue 20null 1]] 1k\"\"= "
                 "1s\"\\ud83d\\uDE00\\\\ud800\"=\U0001F600\\ud800 0}} ");
    check_events("340282366920938463463374607431768211455", JSON_OK,
                 "0n340282366920938463463374607431768211455 ");
    check_events("[\"stop\",1]", JSON_STOPPED, "0[[ 1s\"stop\"=stop ");
}

static void text_that_is_not_unicode_is_never_handed_on(void)
{
    check_events("[1,\"\\ud800x\",2]", JSON_BAD_TEXT, "0[[ 1n1 ");
    check_fault("\"\\ud800\"", JSON_BAD_TEXT, 0, "surrogate");
    check_fault("[\"\\uD800\\u0041\"]", JSON_BAD_TEXT, 1, "surrogate");
    check_fault("{\"\\udc00\":1}", JSON_BAD_TEXT, 1, "surrogate");
    check_fault("\"\xc0\xaf\"", JSON_BAD_TEXT, 0, "UTF-8");
    check_fault("\"\xed\xa0\x80\"", JSON_BAD_TEXT, 0, "UTF-8");
    check_fault("\"\xf4\x90\x80\x80\"", JSON_BAD_TEXT, 0, "UTF-8");
    check_fault("\"Z\xfcrich\"", JSON_BAD_TEXT, 0, "UTF-8");
    check_fault("[\"\xfc\" 1]", JSON_MALFORMED, 5, "comma");
}

static void faults_have_a_place_and_a_cause(void)
{
    check_fault("{\"a\": NaN}", JSON_MALFORMED, 6, "write null");
    check_fault("{'a': 1}", JSON_MALFORMED, 1, "double quotes");
    check_fault("{a: 1}", JSON_MALFORMED, 1, "double quotes");
    check_fault("{\"a\":1,}", JSON_MALFORMED, 7, "remove the comma");
    check_fault("[1,]", JSON_MALFORMED, 3, "remove the comma");
    check_fault("{\"a\" 1}", JSON_MALFORMED, 5, "colon");
    check_fault("{\"a\":0231}", JSON_MALFORMED, 6, "starts with 0");
    check_fault("[1.]", JSON_MALFORMED, 1, "number");
    check_fault("[\"C:\\maps\"]", JSON_MALFORMED, 1, "backslash");
    check_fault("[\"a\tb\"]", JSON_MALFORMED, 1, "control character");
    check_fault("{} \"a", JSON_MALFORMED, 3, "more follows");
    const char *const cut_short[] = {"", " ", "[1", "{\"a\":", "\"a", "tru", "-", "[[]"};
    for (size_t i = 0; i < COUNT_OF(cut_short); i++)
        check_fault(cut_short[i], JSON_CUT_SHORT, strlen(cut_short[i]), "ends too soon");
}

static void nesting_stops_at_64(void)
{
    char text[2 * 65 + 1] = {0};
    memset(text, '[', 65);
    memset(text + 65, ']', 65);
    check_fault(text, JSON_TOO_DEEP, 64, "64");
    const json_outcome outcome = json_parse_first(span_of(text + 1), NULL, NULL);
    CHECK_EQUAL(outcome.status, JSON_OK);
    CHECK_EQUAL(outcome.offset, 2 * 64);
}

static void members_are_listed_up_to_a_fault(void)
{
    json_members members = {0};
    const span text = SPAN("{\"a\\n\": \"\\u00e9\", \"b\": [1, {\"c\": 2}], \"d\": [3");
    CHECK_EQUAL(json_members_read(&members, text).status, JSON_CUT_SHORT);
    CHECK_EQUAL(members.type, JSON_OBJECT_START);
    CHECK_EQUAL(members.count, 2);
    CHECK_TEXT(json_members_find(&members, SPAN("a\n"))->text, "\u00e9");
    CHECK_TEXT(json_members_find(&members, SPAN("b"))->text, "[1, {\"c\": 2}]");
    CHECK(!json_members_find(&members, SPAN("c")));
    json_members_free(&members);
}

static void only_wgs84_passes_as_a_crs(void)
{
    static const char *const cases[][2] = {
        {"null", NULL},
        {"\"EPSG:4326\"", NULL},
        {"{\"type\":\"name\",\"properties\":{\"name\":\"urn:ogc:def:crs:OGC:1.3:CRS84\"}}", NULL},
        {"{\"type\":\"EPSG\",\"properties\":{\"code\":4326}}", NULL},
        {"{\"type\":\"name\",\"properties\":{\"name\":\"EPSG::3857\"}}", "'EPSG::3857'"},
        {"{\"properties\":{\"name\":\"EPSG:24326\"}}", "'EPSG:24326'"},
        {"{\"type\":\"link\"}", "link"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        problem why = {0};
        CHECK_CASE(geojson_check_crs(span_of(cases[i][0]), &why) == !cases[i][1], "%s",
                   cases[i][0]);
        CHECK(!cases[i][1] || strstr(buffer_string(&why.text), cases[i][1]));
        problem_free(&why);
    }
}

RUN_TESTS(TEST(events_have_their_depth_source_and_text),
          TEST(text_that_is_not_unicode_is_never_handed_on), TEST(faults_have_a_place_and_a_cause),
          TEST(nesting_stops_at_64), TEST(members_are_listed_up_to_a_fault),
          TEST(only_wgs84_passes_as_a_crs))

#else

static void a_build_without_yajl_says_so(void)
{
    problem why = {0};
    CHECK(!json_parser_load("reading JSON", NOWHERE, &why));
    CHECK(span_contains(buffer_span(&why.text), SPAN("libyajl-dev")));
    problem_free(&why);
}

RUN_TESTS(TEST(a_build_without_yajl_says_so))

#endif
