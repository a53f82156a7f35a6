/* Spans, buffers, printable text, messages and suggestions. */
#include "support/check.h"
#include "text/problem.h"
#include "text/utf8.h"

static void splitting_keeps_empty_pieces(void)
{
    const char *const wanted[] = {"", "a", "", "bc", ""};
    span rest = SPAN(",a,,bc,"), piece;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        CHECK(span_split(&rest, ',', &piece));
        CHECK_TEXT(piece, wanted[i]);
    }
    CHECK(!span_split(&rest, ',', &piece));
}

static void trimming_drops_no_break_spaces_too(void)
{
    CHECK_TEXT(span_trim(SPAN("\xc2\xa0 \t1 2 \xc2\xa0")), "1 2");
    CHECK_TEXT(span_trim(SPAN("voil\xc3\xa0")), "voil\xc3\xa0");
    CHECK_TEXT(span_trim(SPAN("  ")), "");
}

static void each_kind_of_line_end_counts_once(void)
{
    CHECK_EQUAL(span_count_line_ends(SPAN("a\nb\r\nc\rd\n\r")), 5);
}

static void a_buffer_keeps_its_bytes_as_it_grows(void)
{
    buffer text = {0};
    for (unsigned i = 0; i < 10000; i++)
        buffer_printf(&text, "%04u,", i);
    CHECK_EQUAL(text.size, 50000);
    CHECK_TEXT(buffer_part(&text, (extent){5 * 1234, 10}), "1234,1235,");
    buffer_drop(&text, 49990);
    CHECK_TEXT(span_of(buffer_string(&text)), "9998,9999,");
    buffer_free(&text);
}

static void utf8_encode(buffer *out, uint32_t code_point)
{
    static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned more = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    buffer_add_byte(out, (char)(lead[more] | code_point >> 6 * more));
    while (more-- > 0)
        buffer_add_byte(out, (char)(0x80 | (code_point >> 6 * more & 0x3f)));
}

static void every_character_is_encoded_and_comes_back(void)
{
    buffer text = {0};
    for (uint32_t code = 0, back; code <= 0x10ffff; code += code == 0xd7ff ? 0x801 : 1) {
        text.size = 0;
        utf8_encode(&text, code);
        CHECK_EQUAL(utf8_decode(buffer_span(&text), &back), text.size);
        CHECK_EQUAL(back, code);
    }
    CHECK_TEXT(buffer_span(&text), "\xf4\x8f\xbf\xbf");
    buffer_free(&text);
}

static void overlong_cut_off_and_surrogate_forms_are_not_utf8(void)
{
    const char *const texts[] = {"\xc0\x80", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80",
                                 "\x80"};
    uint32_t code;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK_EQUAL(utf8_decode(span_of(texts[i]), &code), 0);
}

static void printable_text_cannot_drive_a_terminal(void)
{
    buffer text = {0};
    utf8_add_printable(&text, SPAN("\xc3\xa9\x1b[2J\xc2\x9b\xff\x7f"));
    CHECK_TEXT(buffer_span(&text), "\xc3\xa9\\x1b[2J\\xc2\\x9b\\xff\\x7f");
    buffer_free(&text);
}

static void phrases_are_short_and_grouped(void)
{
    static char long_value[5000];
    memset(long_value, 'x', sizeof long_value);
    CHECK(strlen(quoted((span){long_value, sizeof long_value}).text) < 100);
    CHECK_TEXT(span_of(grouped(UINT64_MAX).text), "18,446,744,073,709,551,615");
    CHECK_TEXT(span_of(counted(1, "row").text), "1 row");
    CHECK_TEXT(span_of(counted(1000, "row").text), "1,000 rows");
}

static void the_first_problem_is_the_one_kept(void)
{
    problem why = {0};
    CHECK(!problem_is_set(&why));
    problem_set(&why, (location){"a.csv", 3}, "first");
    problem_set(&why, (location){"b.csv", 4}, "second");
    CHECK_TEXT(buffer_span(&why.text), "first");
    CHECK_TEXT(span_of(problem_location(&why).file), "a.csv");
    problem_free(&why);
}

static span suggest(const char *typed)
{
    const char *const names[] = {"move", "cover", "depth", "to_depth", "quadkey", "quadrant"};
    suggestion guess = {.typed = span_of(typed)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        suggestion_offer(&guess, names[i]);
    return span_of(guess.best ? guess.best : "");
}

static void only_close_names_are_suggested(void)
{
    CHECK_TEXT(suggest("mvoe"), "move");
    CHECK_TEXT(suggest("to-depth"), "to_depth");
    CHECK_TEXT(suggest("QuadKeys"), "quadkey");
    CHECK_TEXT(suggest("banana"), "");
}

RUN_TESTS(TEST(splitting_keeps_empty_pieces), TEST(trimming_drops_no_break_spaces_too),
          TEST(each_kind_of_line_end_counts_once), TEST(a_buffer_keeps_its_bytes_as_it_grows),
          TEST(every_character_is_encoded_and_comes_back),
          TEST(overlong_cut_off_and_surrogate_forms_are_not_utf8),
          TEST(printable_text_cannot_drive_a_terminal), TEST(phrases_are_short_and_grouped),
          TEST(the_first_problem_is_the_one_kept), TEST(only_close_names_are_suggested))
